"""Real git repositories that stand in for GitHub, through `url.<base>.insteadOf`."""

from harness import git

ACTION = (
    "name: tools\ndescription: Tools\ninputs:\n  level: {description: Level}\nruns: {using: node24, main: index.js}\n"
)


class Hub:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            "GITHUB_SERVER_URL": "https://hub.invalid",
            "GIT_ALLOW_PROTOCOL": "file",
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": f"url.{(folder / 'bare').as_uri()}/.insteadOf",
            "GIT_CONFIG_VALUE_0": "https://hub.invalid/",
        }

    def clone(self, name):
        return self.folder / "work" / name

    def publish(self, name, files, *tags):
        """Commit files to `main`, move the tags there, and return the commit."""
        work, bare = self.clone(name), self.folder / "bare" / name
        if not work.exists():
            git(self.folder, "init", "--bare", bare)
            git(bare, "config", "uploadpack.allowFilter", "true")
            git(bare, "config", "uploadpack.allowAnySHA1InWant", "true")
            git(self.folder, "init", work)
        for path, text in files.items():
            (work / path).parent.mkdir(parents=True, exist_ok=True)
            (work / path).write_text(text)
        git(work, "add", "-A")
        git(work, "commit", "--allow-empty", "-m", "change")
        for tag in tags:
            git(work, "tag", "-f", "-a", "-m", tag, tag)
        self.push(name, "main", "--tags")
        return git(work, "rev-parse", "HEAD")

    def push(self, name, *specs):
        git(self.clone(name), "push", "--force", self.folder / "bare" / name, *specs)


def example_hub(folder):
    """What the examples of the rules that need `--online` refer to. Also the commit of `v1.0.0`."""
    hub = Hub(folder)
    first = hub.publish("acme/tools", {"action.yml": ACTION}, "v1.0.0", "stable")
    hub.publish("acme/tools", {}, "v1.1.0", "v1")
    hub.push("acme/tools", "main:refs/heads/stable")
    return hub, first

# Twenty rules such as an organisation might write. Pass this file to `--config` to measure what they cost.
rules:
  house/cancel-outdated:
    for: workflow
    where: github.event_name == 'pull_request'
    require: workflow.concurrency.cancel-in-progress
    message: runs for outdated commits go on
  house/declared-permissions:
    for: workflow
    require: workflow.permissions || all(workflow.jobs, job.permissions)
    message: say what the token may do
  house/no-pull-request-target:
    for: workflow
    require: "!contains(workflow.events, 'pull_request_target')"
    message: "`pull_request_target` needs a review by the security team"
  house/short-gpu-jobs:
    for: job
    where: job.accelerator == 'nvidia'
    require: job.timeout-minutes <= 30
    message: GPU jobs get half an hour
    severity: error
  house/gpu-behind-label:
    for: job
    where: job.accelerator && startsWith(github.event_name, 'pull_request')
    require: job.behind-label
    message: every pull request can start `${{ job.id }}` on `${{ job.runs-on }}`
  house/no-secrets-for-forks:
    for: job
    where: job.reached-by-forks
    require: "!job.secrets"
    message: a fork's pull request reaches `${{ job.id }}`, which gets the secret `${{ item }}`
  house/trusted-images:
    for: job
    require: all(job.images, startsWith(item, 'ghcr.io/') || startsWith(item, 'quay.io/'))
    message: "`${{ item }}` is from no registry that we trust"
  house/reviewed-releases:
    for: job
    where: contains(job.effects, 'publish')
    require: job.environment
    message: "`${{ job.id }}` publishes outside an environment"
  house/no-pushes-from-pull-requests:
    for: job
    where: github.event_name == 'pull_request'
    require: job.permissions.contents != 'write'
    message: a pull request's token must not write to the repository
  house/no-large-macs:
    for: job
    require: "!any(job.labels, endsWith(item, '-xlarge'))"
    message: "`${{ item }}` is too dear"
  house/fetch-timeout:
    for: step
    where: step.action == 'actions/checkout' && step.with.fetch-depth == 0
    require: step.timeout-minutes
    message: fetching all history may hang
  house/no-kept-token:
    for: step
    where: step.action == 'actions/checkout'
    require: step.with.persist-credentials == false
    message: a checkout must not keep its token
  house/pinned-actions:
    for: step
    where: step.owner && !contains(fromJSON('["actions", "github"]'), step.owner)
    require: step.pinned
    message: "`${{ step.action }}` may change under the ref `${{ step.ref }}`"
  house/short-retention:
    for: step
    where: step.action == 'actions/upload-artifact'
    require: step.with.retention-days <= 7
    message: artifacts are kept for at most a week
  house/supported-python:
    for: step
    where: step.action == 'actions/setup-python'
    require: "!matches(step.with.python-version, '^3\\.[0-9]\\b')"
    message: Python ${{ step.with.python-version }} is no longer supported
  house/no-ignored-failures:
    for: step
    require: "!step.continue-on-error"
    message: a failure must show
  house/hashed-installs:
    for: command
    where: command.program == 'pip' && command.subcommand == 'install'
    require: command.env.PIP_REQUIRE_HASHES || contains(command.options, '--require-hashes')
    message: this installs packages whose hashes are not checked
  house/verified-downloads:
    for: command
    where: command.program == 'curl'
    require: "!contains(command.options, '-k') && !contains(command.options, '--insecure')"
    message: downloads must check the certificate
  house/no-privileged-containers:
    for: command
    where: command.program == 'docker' && command.subcommand == 'run'
    require: "!contains(command.args, '--privileged')"
    message: no container gets the whole machine
  house/no-forced-pushes:
    for: command
    where: command.program == 'git' && command.subcommand == 'push'
    require: "!contains(command.options, '--force') && !contains(command.options, '-f')"
    message: CI never rewrites history

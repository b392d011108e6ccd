"""The language server, through pygls's client over standard input and output."""

import asyncio
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from harness import MAIN
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE, repository


class Editor:
    def __init__(self, root):
        self.root = root
        self.client = LanguageClient("test", "1")
        self.published = {}
        self.messages = asyncio.Queue()

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published.setdefault(params.uri, asyncio.Queue()).put_nowait(list(params.diagnostics))

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.messages.put_nowait(params.message)

    def uri(self, name):
        return (self.root / name).as_uri()

    def document(self, name=MAIN):
        return types.TextDocumentIdentifier(self.uri(name))

    async def next_findings(self, name):
        return await self.published.setdefault(self.uri(name), asyncio.Queue()).get()

    async def open(self, text, name=MAIN):
        item = types.TextDocumentItem(self.uri(name), "yaml", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.next_findings(name)

    async def type(self, text, name=MAIN):
        self.published.clear()
        change = types.TextDocumentContentChangeWholeDocument(text)
        document = types.VersionedTextDocumentIdentifier(2, self.uri(name))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return await self.next_findings(name)


def edit_with(root, session):
    async def run():
        editor = Editor(root)
        await editor.client.start_io(sys.executable, "-m", "wflint", "server")
        await editor.client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri()))
        try:
            await asyncio.wait_for(session(editor), 60)
        finally:
            await editor.client.shutdown_async(None)
            editor.client.exit(None)
            await editor.client.stop()

    asyncio.run(run())


def applied(text, edits):
    lines = text.splitlines(keepends=True)
    for edit in reversed(edits):
        start, end, units = edit.range.start, edit.range.end, lines[edit.range.start.line].encode("utf-16-le")
        before, after = units[: 2 * start.character], units[2 * end.character :]
        lines[start.line] = before.decode("utf-16-le") + edit.new_text + after.decode("utf-16-le")
    return "".join(lines)


def test_unsaved_text_gets_findings_fixes_suppressions_and_help(tmp_path):
    job = "  more: {name: 🚀🚀, needs: biuld, runs-on: ubuntu-latest, timeout-minutes: 5, steps: [{run: make}]}\n"
    text = (CLEAN + job).replace("\n", "\r\n")

    async def session(editor):
        (found,) = await editor.open(text)
        column = job.index("biuld") + 2
        assert (found.code, found.range) == (
            RULE,
            types.Range(types.Position(14, column), types.Position(14, column + 5)),
        )
        hover = await editor.client.text_document_hover_async(types.HoverParams(editor.document(), found.range.end))
        assert f"### {RULE}" in hover.contents.value
        request = types.CodeActionParams(editor.document(), found.range, types.CodeActionContext([found]))
        actions = await editor.client.text_document_code_action_async(request)
        results = [applied(text, action.edit.changes[editor.uri(MAIN)]) for action in actions]
        assert results == [
            text.replace("biuld", "build"),
            text.replace("  more:", f"  # wflint: ignore[{RULE}]\r\n  more:"),
            f"# wflint: ignore-file[{RULE}]\r\n{text}",
        ]
        for result in results:
            assert await editor.type(result) == []

    edit_with(repository(tmp_path, CLEAN), session)


def test_callers_follow_their_callee(tmp_path):
    callee, closed = ".github/workflows/train.yml", ".github/workflows/closed.yml"

    async def session(editor):
        assert await editor.open(CALLER) == []
        await editor.open(CALLEE, callee)
        await editor.type(CALLEE, callee)
        await editor.client.text_document_hover_async(types.HoverParams(editor.document(), types.Position(0, 0)))
        await editor.type(CALLEE.replace("device", "target"), callee)
        for caller in (MAIN, closed):
            while not (found := await editor.next_findings(caller)):
                pass
            assert found[0].code.startswith("reusable/")
        await editor.type(CALLEE, callee)
        assert await editor.next_findings(closed) == []
        while await editor.next_findings(MAIN):
            pass

    edit_with(repository(tmp_path, CALLER, workflows__train=CALLEE, workflows__closed=CALLER), session)


def test_go_to_definition(tmp_path):
    text = CLEAN + CALLER.partition("jobs:\n")[2]

    async def session(editor):
        await editor.open(text)

        async def target(line, character):
            request = types.DefinitionParams(editor.document(), types.Position(line, character))
            found = await editor.client.text_document_definition_async(request)
            return found and (found.uri, found.range.start.line)

        assert await target(9, 13) == (editor.uri(MAIN), 3)
        assert await target(15, 20) == (editor.uri(".github/workflows/train.yml"), 0)
        assert await target(0, 1) is None
        assert await target(900, 1) is None

    edit_with(repository(tmp_path, CLEAN, workflows__train=CALLEE), session)


def test_half_typed_text_and_a_bad_config_do_not_end_it(tmp_path):
    async def session(editor):
        await editor.open("")
        for length in range(0, len(BROKEN), 7):
            await editor.type(BROKEN[:length] + "${{ ['")
        assert editor.messages.empty()
        assert [each.code for each in await editor.type(BROKEN)] == [RULE]
        repository(tmp_path, wflint="profil: strict")
        await editor.type(BROKEN)
        assert "profil" in await editor.messages.get()

    edit_with(repository(tmp_path, CLEAN), session)

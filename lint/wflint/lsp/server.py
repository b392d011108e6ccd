"""The Language Server Protocol, on pygls: which function answers each message."""

import logging
from collections.abc import Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from wflint.errors import UsageError
from wflint.lsp import actions, explaining, navigation
from wflint.lsp.session import Session


class _Refusal(JsonRpcException):
    CODE = types.LSPErrorCodes.RequestFailed.value


def _is_news(record: logging.LogRecord) -> bool:
    """pygls would log each refusal with a traceback, and each cancellation that comes after the answer."""
    is_refusal = record.exc_info and isinstance(record.exc_info[1], _Refusal)
    return not is_refusal and not str(record.msg).startswith("Cancel notification")


def _opened(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    session.review_disk()
    session.changed(params.text_document.uri, params.text_document.text, params.text_document.version)


def _changed(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    session.changed(uri, session.workspace.get_text_document(uri).source, params.text_document.version)


def _closed(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    session.changed(params.text_document.uri, None)


def _saved(session: Session, _: types.DidSaveTextDocumentParams) -> None:
    session.review_disk()


def _initialized(session: Session, _: types.InitializedParams) -> None:
    """Any file can bear on a finding, if only by being there."""
    workspace = session.client_capabilities.workspace
    if workspace and (watching := workspace.did_change_watched_files) and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        wanted = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        session.client_register_capability(types.RegistrationParams([wanted]))


def _files_changed(session: Session, _: types.DidChangeWatchedFilesParams) -> None:
    session.review_later()


def create_server() -> Session:
    session = Session()
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_news)

    def answer(method: str, handle: Callable[[Session, Any], Any], options: object = None) -> None:
        def handler(params: Any) -> Any:
            try:
                with session.bench.noting_reads():
                    return handle(session, params)
            except UsageError as error:
                raise _Refusal(str(error)) from None

        session.feature(method, options)(handler)

    answer(types.INITIALIZED, _initialized)
    for ending in (types.SHUTDOWN, types.EXIT):
        answer(ending, lambda session, _: session.drop_work())
    answer(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, _files_changed)
    answer(types.TEXT_DOCUMENT_DID_OPEN, _opened)
    answer(types.TEXT_DOCUMENT_DID_CHANGE, _changed)
    answer(types.TEXT_DOCUMENT_DID_CLOSE, _closed)
    answer(types.TEXT_DOCUMENT_DID_SAVE, _saved)
    quick_fixes = types.CodeActionOptions([types.CodeActionKind.QuickFix])
    answer(types.TEXT_DOCUMENT_CODE_ACTION, actions.code_actions, quick_fixes)
    answer(types.TEXT_DOCUMENT_HOVER, explaining.on_hover)
    triggers = types.CompletionOptions(explaining.TRIGGER_CHARACTERS)
    answer(types.TEXT_DOCUMENT_COMPLETION, explaining.on_completion, triggers)
    answer("wflint/plan", explaining.on_plan)
    answer(types.TEXT_DOCUMENT_DEFINITION, navigation.on_definition)
    answer(types.TEXT_DOCUMENT_REFERENCES, navigation.on_references)
    answer(types.TEXT_DOCUMENT_PREPARE_RENAME, navigation.on_prepare_rename)
    answer(types.TEXT_DOCUMENT_RENAME, navigation.on_rename, types.RenameOptions(prepare_provider=True))
    answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, navigation.on_symbols)
    return session

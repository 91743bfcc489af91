//! `hachure lsp`: a language server over [`hachure::analysis`].
//!
//! It has one thread, and answers in order. Diagnostics wait until no message does, so that a burst of typing is checked
//! once.

mod convert;
mod diagnostics;
mod project;
mod rename;
mod requests;
mod settings;
mod workspace;

use std::ffi::OsString;

use clap::Parser;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notice, Notification as _};
use lsp_types::request::{self as ask, Request as _};
use lsp_types::{
    CodeActionProviderCapability, CompletionOptions, HoverProviderCapability, InitializeParams, MessageType, OneOf,
    RenameOptions, ServerCapabilities, ShowMessageParams, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};
use serde_json::{Value, json};

use self::convert::path_of;
use self::diagnostics::Published;
use self::workspace::Workspace;
use crate::failure::Failure;

/// Serves an editor over standard input and output, for HLSL, GLSL and WGSL.
#[derive(Parser)]
#[command(name = "hachure lsp")]
pub struct Arguments {
    /// Some editors say so; there is no other way
    #[arg(long)]
    stdio: bool,
}

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    Arguments::parse_from(words);
    let (connection, threads) = Connection::stdio();
    serve(connection).map_err(|error| format!("the editor broke the protocol: {error}"))?;
    threads.join().map_err(|error| error.to_string().into())
}

fn capabilities() -> ServerCapabilities {
    let characters = |list: &[&str]| Some(list.iter().copied().map(String::from).collect());
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        completion_provider: Some(CompletionOptions { trigger_characters: characters(&["."]), ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: characters(&["(", ","]),
            ..Default::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(CodeActionProviderCapability::Simple(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        ..Default::default()
    }
}

fn serve(connection: Connection) -> Result<(), Box<dyn std::error::Error>> {
    let (id, parameters) = connection.initialize_start()?;
    let parameters: InitializeParams = serde_json::from_value(parameters)?;
    let server = json!({ "name": "hachure", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": server }))?;

    #[expect(deprecated, reason = "some editors still name only this root")]
    let old_root = parameters.root_uri.iter();
    let roots = parameters
        .workspace_folders
        .iter()
        .flatten()
        .map(|folder| &folder.uri)
        .chain(old_root);
    let mut workspace = Workspace::new(roots.filter_map(path_of).collect());
    workspace.configure(parameters.initialization_options.unwrap_or_default());
    let (mut published, mut is_stale) = (Published::default(), false);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(answer(&mut workspace, request).into())?,
            // One that is malformed changes nothing, and the protocol has no way to say so.
            Message::Notification(notification) => is_stale |= obey(&mut workspace, notification).unwrap_or(false),
            Message::Response(_) => {}
        }
        if is_stale && connection.receiver.is_empty() {
            is_stale = false;
            for news in published.update(&mut workspace) {
                connection
                    .sender
                    .send(Notification::new(notice::PublishDiagnostics::METHOD.into(), news).into())?;
            }
        }
        for message in workspace.take_complaints() {
            let complaint = ShowMessageParams { typ: MessageType::WARNING, message };
            connection
                .sender
                .send(Notification::new(notice::ShowMessage::METHOD.into(), complaint).into())?;
        }
    }
    Ok(())
}

/// Acts on a notification, and says whether diagnostics may have changed.
fn obey(workspace: &mut Workspace, notification: Notification) -> serde_json::Result<bool> {
    fn parse<N: notice::Notification>(parameters: Value) -> serde_json::Result<N::Params> {
        serde_json::from_value(parameters)
    }
    let Notification { method, params } = notification;
    match method.as_str() {
        notice::DidOpenTextDocument::METHOD => {
            workspace.open(parse::<notice::DidOpenTextDocument>(params)?.text_document)
        }
        notice::DidChangeTextDocument::METHOD => {
            let mut changed = parse::<notice::DidChangeTextDocument>(params)?;
            if let Some(whole) = changed.content_changes.pop() {
                workspace.change(&changed.text_document.uri, whole.text);
            }
        }
        notice::DidCloseTextDocument::METHOD => {
            workspace.close(&parse::<notice::DidCloseTextDocument>(params)?.text_document.uri);
        }
        notice::DidChangeConfiguration::METHOD => {
            let mut settings = parse::<notice::DidChangeConfiguration>(params)?.settings;
            // Many editors send their settings of other servers, or none.
            if let Some(own) = settings.get_mut("hachure") {
                workspace.configure(own.take());
            }
        }
        notice::DidSaveTextDocument::METHOD | notice::DidChangeWatchedFiles::METHOD => workspace.forget_files(),
        _ => return Ok(false),
    }
    Ok(true)
}

fn answer(workspace: &mut Workspace, request: Request) -> Response {
    match request.method.as_str() {
        ask::HoverRequest::METHOD => call::<ask::HoverRequest>(request, |it| Ok(requests::hover(workspace, &it))),
        ask::Completion::METHOD => call::<ask::Completion>(request, |it| Ok(requests::complete(workspace, &it))),
        ask::SignatureHelpRequest::METHOD => {
            call::<ask::SignatureHelpRequest>(request, |it| Ok(requests::signatures(workspace, &it)))
        }
        ask::GotoDefinition::METHOD => {
            call::<ask::GotoDefinition>(request, |it| Ok(requests::definition(workspace, &it)))
        }
        ask::References::METHOD => call::<ask::References>(request, |it| Ok(requests::references(workspace, &it))),
        ask::DocumentHighlightRequest::METHOD => {
            call::<ask::DocumentHighlightRequest>(request, |it| Ok(requests::highlights(workspace, &it)))
        }
        ask::DocumentSymbolRequest::METHOD => {
            call::<ask::DocumentSymbolRequest>(request, |it| Ok(requests::outline(workspace, &it)))
        }
        ask::CodeActionRequest::METHOD => {
            call::<ask::CodeActionRequest>(request, |it| Ok(diagnostics::quick_fixes(workspace, &it)))
        }
        ask::PrepareRenameRequest::METHOD => {
            call::<ask::PrepareRenameRequest>(request, |it| rename::prepare(workspace, &it).map(Some))
        }
        ask::Rename::METHOD => call::<ask::Rename>(request, |it| rename::rename(workspace, &it).map(Some)),
        other => Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("there is no `{other}`")),
    }
}

fn call<R: ask::Request>(request: Request, handle: impl FnOnce(R::Params) -> Result<R::Result, String>) -> Response {
    match serde_json::from_value(request.params).map(handle) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(refusal)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, refusal),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

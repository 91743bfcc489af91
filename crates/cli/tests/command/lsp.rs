//! The language server, as an editor talks to it, and `hachure check`.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Folder;

const MANIFEST: &[u8] = br#"format = 1
output = "out"
[[shader]]
files = ["shaders/*.hlsl"]
targets = ["spirv"]
include = ["my include"]
permutations = { FOG = [0, 1] }
"#;
const COMMON: &str = "float brighten(float x) { return x * GAIN; }\n";
const SKY: &str = "#define GAIN 2\n#include <common.hlsli>\nfloat4 main() : SV_Target { return brighten(1); }\n";
const FOG: &str = "#define GAIN 3\n#include <common.hlsli>\nfloat4 main(float haze : H) : SV_Target {
#if FOG\n    return /* \u{1f32b} */ brighten(haze);\n#endif\n    return 0;\n}\n";

struct Editor {
    folder: Folder,
    server: Child,
    replies: BufReader<ChildStdout>,
    /// The latest, by the names of the files.
    diagnostics: HashMap<String, Vec<Value>>,
    messages: Vec<String>,
}

impl Editor {
    fn start(files: &[(&str, &[u8])], settings: Value) -> Self {
        let folder = Folder::with(files);
        let mut server = folder
            .command(&["lsp"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { folder, server, replies, diagnostics: HashMap::new(), messages: Vec::new() };
        let root = editor.uri("");
        editor.ask(
            "initialize",
            json!({ "capabilities": {}, "rootUri": root, "initializationOptions": settings }),
        );
        editor.tell("initialized", json!({}));
        editor
    }

    fn in_project() -> Self {
        let files = [
            ("hachure.toml", MANIFEST),
            ("my include/common.hlsli", COMMON.as_bytes()),
            ("shaders/fog.hlsl", FOG.as_bytes()),
            ("shaders/sky.hlsl", SKY.as_bytes()),
        ];
        Self::start(&files, Value::Null)
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.0.path().join(name).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20"))
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn tell(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters).into());
    }

    /// The next message, which has been noted.
    fn receive(&mut self) -> Value {
        let message = serde_json::to_value(Message::read(&mut self.replies).unwrap().unwrap()).unwrap();
        let parameters = &message["params"];
        if let (Some(uri), Some(list)) = (parameters["uri"].as_str(), parameters["diagnostics"].as_array()) {
            self.diagnostics.insert(uri.rsplit('/').next().unwrap().into(), list.clone());
        }
        self.messages.extend(parameters["message"].as_str().map(String::from));
        message
    }

    /// The result, or the message of the error.
    fn ask(&mut self, method: &str, parameters: Value) -> Value {
        self.send(Request::new(1.into(), method.into(), parameters).into());
        let reply = std::iter::repeat_with(|| self.receive())
            .find(|message| message["id"] == 1)
            .unwrap();
        reply.get("error").map_or(&reply["result"], |error| &error["message"]).clone()
    }

    fn ask_at(&mut self, method: &str, name: &str, (line, character): (u32, u32), mut more: Value) -> Value {
        more["textDocument"] = json!({ "uri": self.uri(name) });
        more["position"] = json!({ "line": line, "character": character });
        self.ask(&format!("textDocument/{method}"), more)
    }

    fn wait_for_diagnostics(&mut self) {
        while self.receive()["method"] != "textDocument/publishDiagnostics" {}
        // The rest of them come before any answer.
        self.ask("unknown", json!({}));
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "hlsl", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        self.wait_for_diagnostics();
    }

    fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.tell(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.wait_for_diagnostics();
    }

    fn told(&self, file: &str) -> Vec<String> {
        let line = |it: &Value| format!("{} {}", place(&it["range"]), it["message"].as_str().unwrap());
        self.diagnostics[file].iter().map(line).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.ask("shutdown", Value::Null);
            self.tell("exit", Value::Null);
            assert!(self.server.wait().unwrap().success());
        }
    }
}

fn place(range: &Value) -> String {
    format!("{}:{}", range["start"]["line"], range["start"]["character"])
}

fn places(locations: &Value) -> Vec<String> {
    let file = |it: &Value| it["uri"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    locations
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", file(it), place(&it["range"])))
        .collect()
}

#[test]
fn an_unsaved_header_counts_and_is_seen_through_a_shader() {
    let mut editor = Editor::in_project();
    editor.open("shaders/sky.hlsl", SKY);
    editor.open("my include/common.hlsli", COMMON);
    // Only its includer defines `GAIN`.
    assert_eq!(editor.told("common.hlsli"), [""; 0]);
    editor.change("my include/common.hlsli", &COMMON.replace("brighten", "brightens"));
    assert_eq!(
        editor.told("sky.hlsl"),
        ["2:35 unknown function `brighten`\nhint: did you mean `brightens`?"]
    );

    let range = editor.diagnostics["sky.hlsl"][0]["range"].clone();
    let actions = editor.ask_at(
        "codeAction",
        "shaders/sky.hlsl",
        (0, 0),
        json!({ "range": range, "context": { "diagnostics": [] } }),
    );
    assert_eq!(
        actions[0]["edit"]["changes"][editor.uri("shaders/sky.hlsl")],
        json!([{ "range": range, "newText": "brightens" }])
    );

    editor.tell(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("my include/common.hlsli") } }),
    );
    editor.wait_for_diagnostics();
    assert_eq!(editor.told("sky.hlsl"), [""; 0]);
}

#[test]
fn references_and_renaming_reach_every_permutation() {
    let mut editor = Editor::in_project();
    editor.open("shaders/sky.hlsl", SKY);
    let at = |editor: &mut Editor, method, more| editor.ask_at(method, "shaders/sky.hlsl", (2, 36), more);
    assert_eq!(places(&at(&mut editor, "definition", json!({}))), ["common.hlsli 0:6"]);
    let found = at(&mut editor, "references", json!({ "context": { "includeDeclaration": false } }));
    // The fog takes two columns.
    assert_eq!(places(&found), ["sky.hlsl 2:35", "fog.hlsl 4:20"]);

    let edit = at(&mut editor, "rename", json!({ "newName": "lift" }));
    let changes = edit["changes"].as_object().unwrap();
    assert_eq!(changes.len(), 3);
    assert_eq!(changes[&editor.uri("my include/common.hlsli")][0]["range"]["end"]["character"], 14);
    let refusal = at(&mut editor, "rename", json!({ "newName": "haze" }));
    assert!(refusal.as_str().unwrap().starts_with("`haze` would bring an error to"), "{refusal}");
}

#[test]
fn a_name_that_would_be_hidden_is_refused() {
    let mut editor = Editor::start(&[], Value::Null);
    editor.open("a.hlsl", "static float outer;\r\nfloat f(float inner) { return outer + inner; }");
    let refusal = editor.ask_at("rename", "a.hlsl", (0, 14), json!({ "newName": "inner" }));
    assert!(refusal.as_str().unwrap().starts_with("`inner` already means something else"), "{refusal}");
}

#[test]
fn settings_serve_where_there_is_no_manifest() {
    let settings = json!({ "include": ["lib"], "defines": { "SIZE": 8 }, "stages": { "*_cs.glsl": "compute" } });
    let mut editor = Editor::start(&[("lib/sizes.glsl", b"const int size = SIZE;")], settings);
    let source =
        "#version 450\n#include \"sizes.glsl\"\n#ifndef SIZE\nnever\n#endif\nvoid main() { size; gl_FragCoord; }";
    editor.open("sum_cs.glsl", source);
    assert_eq!(
        editor.told("sum_cs.glsl"),
        ["3:0 inactive", "5:20 `gl_FragCoord` cannot be used in the compute stage"]
    );
    let hover = editor.ask_at("hover", "sum_cs.glsl", (5, 15), json!({}));
    assert_eq!(hover["contents"]["value"], "```glsl\nconst int size = 8\n```");

    editor.tell(
        "workspace/didChangeConfiguration",
        json!({ "settings": { "hachure": { "includes": [] } } }),
    );
    editor.wait_for_diagnostics();
    assert!(editor.messages[0].starts_with("hachure's settings are ignored: unknown field `includes`"));
}

#[test]
fn completion_signatures_and_the_outline() {
    let mut editor = Editor::start(&[], Value::Null);
    editor.open("a.wgsl", "struct S { é: f32 }\nfn f(s: S, t: f32) { f(s, s.");
    assert_eq!(editor.ask_at("completion", "a.wgsl", (1, 28), json!({}))[0]["label"], "é");
    let help = editor.ask_at("signatureHelp", "a.wgsl", (1, 28), json!({}));
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], json!([11, 17]));
    let outline = editor.ask_at("documentSymbol", "a.wgsl", (0, 0), json!({}));
    assert_eq!(outline[0]["children"][0]["detail"], "é: f32");
}

#[test]
fn check_takes_a_header_and_tells_every_error() {
    let folder = Folder::with(&[
        ("a.hlsli", b"float twice(float x) { return 2 * x; }"),
        ("a.wgsl", b"fn a() -> f32 { return 1.0 }\nfn b() -> f32 { return 2.0 }"),
    ]);
    assert_eq!(folder.output("check a.hlsli"), "");
    let (status, printed) = folder.run(&["check", "a.wgsl"]);
    assert_eq!((status, printed.matches("error: expected `;`").count()), (1, 2));
}

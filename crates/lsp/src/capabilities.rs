//! What the server and the client each can do, and the protocol's numbers for kinds of names.

use glasswing_ide::Class;
use serde_json::Value;

pub const SHOW_SPIRV: &str = "glasswing.showSpirv";
pub const SHOW_PREPROCESSED: &str = "glasswing.showPreprocessed";

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub reads_markdown: bool,
    pub nests_symbols: bool,
    pub watches_files: bool,
    pub refreshes_tokens: bool,
    pub refreshes_hints: bool,
}

impl Client {
    pub fn new(capabilities: &Value) -> Client {
        let (document, workspace) = (&capabilities["textDocument"], &capabilities["workspace"]);
        Client {
            reads_markdown: document["hover"]["contentFormat"]
                .as_array()
                .is_some_and(|all| all.iter().any(|it| it == "markdown")),
            nests_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            watches_files: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            refreshes_tokens: workspace["semanticTokens"]["refreshSupport"] == true,
            refreshes_hints: workspace["inlayHint"]["refreshSupport"] == true,
        }
    }
}

/// The answer to `initialize`. [`Kinds::token`] counts in its list of token types.
pub const SERVER: &str = concat!(
    r##"{"capabilities": {
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": [".", ":", "#", "\"", "/"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "hoverProvider": true,
        "declarationProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "inlayHintProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "executeCommandProvider": {"commands": ["glasswing.showSpirv", "glasswing.showPreprocessed"]},
        "semanticTokensProvider": {"full": true, "legend": {
            "tokenTypes": ["variable", "parameter", "property", "enumMember", "function", "method", "struct", "enum",
                "type", "typeParameter", "namespace", "macro", "comment"],
            "tokenModifiers": ["declaration", "readonly", "defaultLibrary"]}},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
    }, "serverInfo": {"name": "glasswing", "version": ""##,
    env!("CARGO_PKG_VERSION"),
    r#""}}"#
);

/// The files whose changes on disk matter.
pub const WATCHED: [&str; 2] = [
    "**/*.{glsl,glsli,glslh,hlsl,hlsli,fx,fxh,h,inc,vert,frag,comp,geom,tesc,tese,task,mesh,rgen,rint,rahit,rchit,rmiss,rcall}",
    "**/{glasswing.toml,compile_commands.json}",
];

/// A class as each part of the protocol numbers it.
pub struct Kinds {
    pub completion: u8,
    pub symbol: u8,
    pub token: usize,
}

pub fn kinds(class: Class) -> Kinds {
    let [completion, symbol, token] = match class {
        Class::Local | Class::Global => [6, 13, 0],
        Class::Constant => [21, 14, 0],
        Class::Parameter => [6, 13, 1],
        Class::Field => [5, 8, 2],
        Class::Enumerator => [20, 22, 3],
        Class::Function => [3, 12, 4],
        Class::Method => [2, 6, 5],
        Class::Struct => [22, 23, 6],
        Class::Block => [8, 11, 6],
        Class::Enum => [13, 10, 7],
        Class::Type => [7, 5, 8],
        Class::TemplateParameter => [25, 26, 9],
        Class::Namespace => [9, 3, 10],
        Class::Macro => [21, 14, 11],
        Class::Keyword => [14, 20, 12],
        Class::File | Class::Skipped => [17, 1, 12],
        Class::Folder => [19, 1, 12],
    };
    Kinds { completion, symbol, token: token.into() }
}

//! Each request, as a question to the workspace.

use glasswing_ide::{Completion, FoldKind, HintKind, Location, Symbol};
use serde::Serialize;
use serde_json::{Value, json};

use crate::capabilities::{SHOW_PREPROCESSED, SHOW_SPIRV, kinds};
use crate::documents::path_of;
use crate::message::{Answer, Error, INVALID_PARAMS, METHOD_NOT_FOUND, answer, text};
use crate::positions::{Extent, Lines, Locator};
use crate::{Server, markup, uri};

/// A place in a document.
struct At {
    path: String,
    lines: Lines,
    offset: usize,
}

/// There may be thousands, so they are written without a tree of values between.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item<'a> {
    label: &'a str,
    kind: u8,
    #[serde(skip_serializing_if = "str::is_empty")]
    detail: &'a str,
    sort_text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    text_edit: Option<Edit<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Edit<'a> {
    range: Extent,
    new_text: &'a str,
}

impl Server {
    pub(crate) fn answer(&mut self, method: &str, params: &Value) -> Answer {
        let spans_project = matches!(method, "textDocument/references" | "textDocument/rename" | "workspace/symbol");
        if spans_project && !self.client.watches_files {
            self.workspace.forget_project();
        }
        match method {
            "textDocument/completion" => self.completion(self.at(params)?),
            "textDocument/hover" => self.hover(self.at(params)?),
            "textDocument/signatureHelp" => self.signature_help(self.at(params)?),
            "textDocument/definition" | "textDocument/declaration" | "textDocument/references" => {
                self.places(method, params)
            }
            "textDocument/documentHighlight" => self.highlights(self.at(params)?),
            "textDocument/prepareRename" => {
                let At { path, lines, offset } = self.at(params)?;
                answer(lines.extent(&self.workspace.prepare_rename(&path, offset).map_err(Error::refusal)?))
            }
            "textDocument/rename" => {
                let (At { path, offset, .. }, name) = (self.at(params)?, text(params, "newName")?);
                let places = self.workspace.rename(&path, offset, name).map_err(Error::refusal)?;
                answer(self.locator().edit(&places, name))
            }
            "textDocument/documentSymbol" => self.document_symbols(params),
            "workspace/symbol" => {
                let (found, mut locator) = (self.workspace.search(text(params, "query")?), self.locator());
                answer(Vec::from_iter(found.iter().map(|(path, symbol)| flat_symbol(path, symbol, &mut locator))))
            }
            "textDocument/foldingRange" => self.folds(params),
            "textDocument/semanticTokens/full" => self.semantic_tokens(params),
            "textDocument/inlayHint" => self.hints(params),
            "textDocument/codeAction" => self.code_actions(params),
            "workspace/executeCommand" => self.command(params),
            _ => Err(Error::new(METHOD_NOT_FOUND, format!("there is no method `{method}`"))),
        }
    }

    fn locator(&self) -> Locator<'_> {
        Locator::new(&self.workspace, &self.documents)
    }

    pub(crate) fn document(&self, params: &Value) -> Result<(String, Lines), Error> {
        let path = path_of(params)?;
        let text = self
            .workspace
            .text(&path)
            .ok_or_else(|| Error::refusal(format!("`{path}` is not open, and cannot be read")))?;
        Ok((path, Lines::new(text)))
    }

    fn at(&self, params: &Value) -> Result<At, Error> {
        let (path, lines) = self.document(params)?;
        Ok(At { offset: lines.offset(&params["position"])?, path, lines })
    }

    fn completion(&mut self, At { path, lines, offset }: At) -> Answer {
        let found = self.workspace.complete(&path, offset);
        let range = lines.extent(&found.range);
        let items = found.items.iter().map(|Completion { label, class, detail, rank }| {
            // An editor knows where a word starts, but not where a file's name does.
            let is_path = matches!(class, glasswing_ide::Class::File | glasswing_ide::Class::Folder);
            let text_edit = is_path.then_some(Edit { range, new_text: label });
            Item {
                label,
                kind: kinds(*class).completion,
                detail,
                sort_text: format!("{}{label}", *rank as u8),
                text_edit,
            }
        });
        answer(Vec::from_iter(items))
    }

    fn hover(&mut self, At { path, lines, offset }: At) -> Answer {
        answer(self.workspace.hover(&path, offset).map(|hover| {
            let (kind, value) = match self.client.reads_markdown {
                true => ("markdown", markup::markdown(&hover)),
                false => ("plaintext", markup::plain(&hover)),
            };
            json!({"contents": {"kind": kind, "value": value}, "range": lines.extent(&hover.range)})
        }))
    }

    fn signature_help(&mut self, At { path, offset, .. }: At) -> Answer {
        answer(self.workspace.signature_help(&path, offset).map(|help| {
            let signatures = help.signatures.iter().map(|signature| {
                let units = |offset: usize| signature.label[..offset].encode_utf16().count();
                let parameters: Value = signature.parameters.iter().map(|it| json!({"label": [units(it.start), units(it.end)]})).collect();
                let mut object = json!({"label": signature.label, "parameters": parameters});
                if !signature.comment.is_empty() {
                    object["documentation"] = json!({"kind": "plaintext", "value": signature.comment});
                }
                object
            });
            json!({"signatures": Value::from_iter(signatures), "activeSignature": help.active, "activeParameter": help.argument})
        }))
    }

    fn places(&mut self, method: &str, params: &Value) -> Answer {
        let At { path, offset, .. } = self.at(params)?;
        let places = match method {
            "textDocument/definition" => self.workspace.definition(&path, offset),
            "textDocument/declaration" => self.workspace.declarations(&path, offset),
            _ => {
                let wants_declarations = params["context"]["includeDeclaration"] != false;
                let all = self.workspace.references(&path, offset).into_iter();
                all.filter(|it| wants_declarations || !it.is_declaration).map(|it| it.location).collect()
            }
        };
        let mut locator = self.locator();
        answer(Vec::from_iter(places.iter().map(|place| locator.location(place))))
    }

    fn highlights(&mut self, At { path, lines, offset }: At) -> Answer {
        let all = self.workspace.highlights(&path, offset).into_iter();
        answer(Vec::from_iter(all.map(|it| json!({"range": lines.extent(&it.location.range), "kind": 1}))))
    }

    fn document_symbols(&mut self, params: &Value) -> Answer {
        let (path, lines) = self.document(params)?;
        let symbols = self.workspace.symbols(&path);
        if !self.client.nests_symbols {
            let mut locator = self.locator();
            return answer(Vec::from_iter(symbols.iter().map(|symbol| flat_symbol(&path, symbol, &mut locator))));
        }
        // A symbol follows the one around it, so going backwards finds each with all its children.
        let (mut children, mut outermost) = (vec![Vec::new(); symbols.len()], Vec::new());
        for (position, symbol) in symbols.iter().enumerate().rev() {
            let own: Value = std::mem::take(&mut children[position]).into_iter().rev().collect();
            let mut object = json!({"name": symbol.name, "detail": symbol.detail, "kind": kinds(symbol.class).symbol,
                "range": lines.extent(&symbol.range), "selectionRange": lines.extent(&symbol.name_range)});
            object["children"] = own;
            symbol.parent.map_or(&mut outermost, |parent| &mut children[parent]).push(object);
        }
        outermost.reverse();
        answer(outermost)
    }

    fn folds(&mut self, params: &Value) -> Answer {
        let (_, lines) = self.document(params)?;
        let folds = glasswing_ide::folds(&lines.text).into_iter().filter_map(|fold| {
            let Extent { start, end } = lines.extent(&fold.range);
            // The line that closes it stays in sight.
            let last =
                end.line.checked_sub(usize::from(fold.kind != FoldKind::Comment)).filter(|&last| last > start.line)?;
            let mut object = json!({"startLine": start.line, "endLine": last});
            match fold.kind {
                FoldKind::Comment => object["kind"] = "comment".into(),
                FoldKind::Group => object["kind"] = "region".into(),
                FoldKind::Braces => {}
            }
            Some(object)
        });
        answer(Vec::from_iter(folds))
    }

    fn semantic_tokens(&mut self, params: &Value) -> Answer {
        let (path, lines) = self.document(params)?;
        let (mut data, mut previous) = (Vec::new(), lines.position(0));
        for token in self.workspace.highlight(&path) {
            let Extent { start, end } = lines.extent(&token.range);
            let column = start.character - if start.line == previous.line { previous.character } else { 0 };
            let modifiers = usize::from(token.is_declaration)
                | usize::from(token.is_constant) << 1
                | usize::from(token.is_built_in) << 2;
            data.extend([
                start.line - previous.line,
                column,
                end.character - start.character,
                kinds(token.class).token,
                modifiers,
            ]);
            previous = start;
        }
        Ok(format!(r#"{{"data":{}}}"#, answer(data)?))
    }

    fn hints(&mut self, params: &Value) -> Answer {
        let (path, lines) = self.document(params)?;
        let hints = self.workspace.hints(&path, lines.range(&params["range"])?).into_iter().map(|hint| {
            let (kind, padding) =
                if hint.kind == HintKind::Parameter { (2, "paddingRight") } else { (1, "paddingLeft") };
            json!({"position": lines.position(hint.offset), "label": hint.label, "kind": kind, padding: true})
        });
        answer(Vec::from_iter(hints))
    }

    /// Its argument is a document's URI, and its result is text.
    fn command(&mut self, params: &Value) -> Answer {
        let path = params["arguments"][0].as_str().map(uri::to_path).ok_or_else(|| Error::lacks("arguments"))?;
        let shown = match text(params, "command")? {
            SHOW_SPIRV => self.workspace.spirv(&path),
            SHOW_PREPROCESSED => self.workspace.preprocessed(&path),
            other => return Err(Error::new(INVALID_PARAMS, format!("there is no command `{other}`"))),
        };
        answer(shown.map_err(Error::refusal)?)
    }
}

fn flat_symbol(path: &str, symbol: &Symbol, locator: &mut Locator<'_>) -> Value {
    let location = locator.location(&Location { path: path.to_owned(), range: symbol.name_range.clone() });
    json!({"name": symbol.name, "kind": kinds(symbol.class).symbol, "location": location})
}

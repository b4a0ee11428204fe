//! The documents that the editor has open, and its notifications about them and about the project.

use std::collections::HashMap;
use std::sync::Arc;

use glasswing_project::Config;
use serde_json::Value;

use crate::message::{Error, INVALID_PARAMS, text};
use crate::positions::Lines;
use crate::{Server, uri};

struct Document {
    /// As the editor spells it.
    uri: String,
    version: Option<i64>,
}

/// By path.
#[derive(Default)]
pub struct Documents(HashMap<String, Document>);

impl Documents {
    pub fn uri(&self, path: &str) -> String {
        self.0.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    pub fn version(&self, path: &str) -> Option<i64> {
        self.0.get(path)?.version
    }
}

pub fn path_of(params: &Value) -> Result<String, Error> {
    text(&params["textDocument"], "uri").map(uri::to_path)
}

/// The paths of a list of workspace folders.
pub fn folders(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str()).map(uri::to_path)
}

impl Server {
    pub(crate) fn open(&mut self, params: &Value) -> Result<(), Error> {
        let (item, path) = (&params["textDocument"], path_of(params)?);
        self.workspace.open(&path, text(item, "text")?.into(), item["languageId"] == "hlsl");
        self.documents
            .0
            .insert(path, Document { uri: text(item, "uri")?.to_owned(), version: item["version"].as_i64() });
        Ok(())
    }

    pub(crate) fn change(&mut self, params: &Value) -> Result<(), Error> {
        let path = path_of(params)?;
        let document = self
            .documents
            .0
            .get_mut(&path)
            .ok_or_else(|| Error::new(INVALID_PARAMS, format!("`{path}` is not open")))?;
        let mut whole: Arc<str> = self.workspace.text(&path).unwrap_or_default();
        for change in params["contentChanges"].as_array().ok_or_else(|| Error::lacks("contentChanges"))? {
            let new = text(change, "text")?;
            whole = match &change["range"] {
                Value::Null => new.into(),
                extent => {
                    let range = Lines::new(whole.clone()).range(extent)?;
                    [&whole[..range.start], new, &whole[range.end..]].concat().into()
                }
            };
        }
        document.version = params["textDocument"]["version"].as_i64();
        self.workspace.change(&path, whole);
        Ok(())
    }

    pub(crate) fn close(&mut self, params: &Value) -> Result<(), Error> {
        let path = path_of(params)?;
        self.workspace.close(&path);
        self.documents.0.remove(&path);
        Ok(())
    }

    pub(crate) fn change_folders(&mut self, event: &Value) {
        let removed: Vec<String> = folders(&event["removed"]).collect();
        let kept = self.workspace.folders().iter().filter(|folder| !removed.contains(folder)).cloned();
        self.workspace.set_folders(kept.chain(folders(&event["added"])).collect());
    }

    /// The keys are those of `glasswing.toml`, by themselves or under `glasswing`.
    pub(crate) fn configure(&mut self, settings: &Value) -> Result<(), Error> {
        let own = settings.get("glasswing").unwrap_or(settings);
        // Some editors send an empty list for an empty table, or nothing, when they have no settings.
        if own.is_null() || own.as_array().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        let config = Config::from_json(own, self.workspace.folders().first().map_or("", String::as_str));
        self.workspace.set_config(
            config.map_err(|error| Error::new(INVALID_PARAMS, format!("in the settings: {}", error.message)))?,
        );
        Ok(())
    }
}

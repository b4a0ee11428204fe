//! The arguments of a call. A JSON parser would be a fortieth of the npm package's small entry point.

/// What JSON can hold.
#[derive(Default)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    /// As the caller's language writes it.
    Number(String),
    Text(String),
    List(Vec<Value>),
    /// In the order of the names.
    Map(Vec<(String, Value)>),
}

#[cfg(feature = "complete")]
impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Value {
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(flag),
            Json::Number(number) => Value::Number(number.to_string()),
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(Value::from).collect()),
            Json::Object(entries) => Value::Map(entries.into_iter().map(|(name, it)| (name, it.into())).collect()),
        }
    }
}

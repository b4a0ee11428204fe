//! How soon errors and completions come while one types at the end of a shader, and the server's memory meanwhile.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::{Value, json};

use super::client::{self, Client, Text};
use crate::Result;

/// The edits that are timed. Any further ones only show the memory.
const TIMED_EDITS: usize = 600;
/// What has been typed when a completion is asked for: nothing, a few letters, and a dot.
const TYPED: [&str; 3] = ["", "sa", "value."];

/// `rival` is another server's command, which gets the settings of `shader_language_server`.
pub fn run(compiler: &str, project: &str, shader: &str, edits: usize, rival: &[&str]) -> Result<()> {
    let project = std::fs::canonicalize(project)?;
    let path = project.join(shader);
    let mut ours = Client::glasswing(Path::new(compiler), &project)?;
    // This reads every shader of the project.
    ours.request("workspace/symbol", json!({"query": ""}))??;
    measure("glasswing", &mut ours, &path, edits)?;
    let [program, arguments @ ..] = rival else { return Ok(()) };
    let shaders = super::shaders(&project)?;
    let command =
        &shaders.iter().find(|it| it.path == Path::new(shader)).ok_or("the project has no such shader")?.arguments;
    let values = |flag: &'static str| command.windows(2).filter(move |pair| pair[0] == flag).map(|pair| &*pair[1]);
    let defines: serde_json::Map<_, _> = values("-D")
        .map(|it| it.split_once('=').unwrap_or((it, "1")))
        .map(|(name, value)| (name.to_owned(), value.into()))
        .collect();
    let settings = json!({"includes": Value::from_iter(values("-I").map(|it| project.join(it).display().to_string())), "defines": defines, "validate": true, "symbols": true});
    measure(
        program,
        &mut Client::start(Command::new(program).args(arguments), &project, settings)?,
        &path,
        edits.min(TIMED_EDITS / 10),
    )
}

fn measure(name: &str, client: &mut Client, path: &Path, edits: usize) -> Result<()> {
    let (text, uri) = (client::read(path)?, client::uri(path));
    let is_published =
        |message: &Value| message["method"] == "textDocument/publishDiagnostics" && message["params"]["uri"] == uri;
    client.open(path, &text)?;
    println!(
        "{name}: {} problems before any edit",
        client.wait_for(is_published)?["params"]["diagnostics"].as_array().map_or(0, Vec::len)
    );
    let (mut errors, mut completions, mut memory, mut found) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for edit in 0..edits {
        let typed = if edit % 2 == 0 { format!("missing{edit};") } else { TYPED[edit / 2 % TYPED.len()].to_owned() };
        let before = Text::new(format!("{text}\nfloat probe(float4 value) {{\n    return {typed}"));
        let start = Instant::now();
        let version = client.change(path, &format!("{}\n}}\n", before.text))?;
        if edit % 2 == 0 {
            let is_new = |message: &Value| message["params"]["version"].as_u64().is_none_or(|it| it == version);
            let published = client.wait_for(|message| is_published(message) && is_new(message))?;
            errors.extend((edit < TIMED_EDITS).then(|| start.elapsed()));
            found += usize::from(published.to_string().contains(&format!("missing{edit}")));
        } else {
            client.ask("completion", path, before.position(before.text.len()), "")??;
            completions.extend((edit < TIMED_EDITS).then(|| start.elapsed()));
        }
        if (edit + 1) % edits.div_ceil(10) == 0 {
            memory.push(status_in_megabytes(client, "VmRSS:")?);
        }
    }
    for (what, mut times) in [("errors", errors), ("completions", completions)] {
        times.sort();
        let [median, most, all] =
            [50, 99, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1000.0);
        println!("  {what}: median {median:.1} ms, 99% within {most:.1} ms, all within {all:.1} ms");
    }
    println!("  it named the mistake after {found} of {} edits that made one", edits.div_ceil(2));
    println!("  MB after each tenth of {edits} edits: {memory:?}; at most {}", status_in_megabytes(client, "VmHWM:")?);
    Ok(())
}

fn status_in_megabytes(client: &Client, key: &str) -> Result<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", client.server.id()))?;
    let kilobytes =
        status.split_once(key).and_then(|(_, rest)| rest.split_whitespace().next()).ok_or("no such status")?;
    Ok(kilobytes.parse::<u64>()? / 1024)
}

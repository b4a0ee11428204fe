//! A server on two streams. Messages go first; checking happens while none waits, and whole compilations on a thread.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use glasswing_ide::{Compiled, Job};

use crate::Server;
use crate::message::{self, Error, PARSE_ERROR};

/// How long the user must pause before a large shader is compiled in whole.
const PAUSE: Duration = Duration::from_millis(150);
/// As much as a program's first thread has, for which the compiler's limits on nesting are set.
const STACK_SIZE: usize = 8 << 20;
const LENGTH_HEADER: &str = "content-length:";

enum Event {
    Message(String),
    /// Bytes that are no message, with the reason.
    Malformed(&'static str),
    Compiled(Compiled),
    End,
}

/// Serves until the client says `exit` or closes `input`. Gives the exit code.
pub fn serve(mut server: Server, input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<u8> {
    let (sender, events) = mpsc::channel();
    let jobs = start_compiler(sender.clone())?;
    thread::Builder::new().spawn(move || read_all(BufReader::new(input), &sender))?;
    let mut is_compiling = false;
    loop {
        let patience = match server.has_news() {
            true => Duration::ZERO,
            false if server.has_job() && !is_compiling => PAUSE,
            false => Duration::MAX,
        };
        let messages = match events.recv_timeout(patience) {
            Ok(Event::Message(json)) => server.handle(&json),
            Ok(Event::Malformed(why)) => {
                vec![message::response(&serde_json::Value::Null, Err(Error::new(PARSE_ERROR, why)))]
            }
            Ok(Event::Compiled(compiled)) => {
                is_compiling = false;
                server.finish_job(compiled)
            }
            Ok(Event::End) | Err(RecvTimeoutError::Disconnected) => return Ok(0),
            Err(RecvTimeoutError::Timeout) if server.has_news() => server.work(),
            Err(RecvTimeoutError::Timeout) => {
                is_compiling = server.take_job().is_some_and(|job| jobs.send(job).is_ok());
                continue;
            }
        };
        for message in messages {
            output.write_all(format!("Content-Length: {}\r\n\r\n{message}", message.len()).as_bytes())?;
        }
        output.flush()?;
        if let Some(code) = server.exit_code() {
            return Ok(code);
        }
    }
}

fn start_compiler(results: Sender<Event>) -> io::Result<Sender<Job>> {
    let (sender, jobs) = mpsc::channel::<Job>();
    let run = move || jobs.into_iter().try_for_each(|job| results.send(Event::Compiled(job.run()))).is_ok();
    thread::Builder::new().stack_size(STACK_SIZE).spawn(run).map(|_| sender)
}

fn read_all(mut input: impl BufRead, events: &Sender<Event>) {
    while let Ok(Some(event)) = read_one(&mut input) {
        if events.send(event).is_err() {
            return;
        }
    }
    let _ = events.send(Event::End);
}

/// `None` at the end of the input.
fn read_one(input: &mut impl BufRead) -> io::Result<Option<Event>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        if line.is_empty() && has_header {
            break;
        }
        has_header |= !line.is_empty();
        // After a message with a wrong length, the next header follows what is left of that message.
        length = line.rsplit_once(LENGTH_HEADER).map_or(length, |(_, number)| number.trim().parse::<u64>().ok());
    }
    let Some(length) = length else { return Ok(Some(Event::Malformed("the header has no valid `Content-Length`"))) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(String::from_utf8(body).map_or(Event::Malformed("the message is not UTF-8"), Event::Message)))
}

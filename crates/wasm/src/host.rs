//! What JavaScript provides: two queues of byte strings, one each way. `packages/npm/src/instance.ts` is the other end.
#![allow(unsafe_code)]

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The length of the next string that waits, or -1 if there is none.
    safe fn peek() -> isize;
    fn take(destination: *mut u8);
    fn give(bytes: *const u8, length: usize);
    /// Has the host read what was sent, and queue its answer.
    pub safe fn ask();
}

pub fn receive() -> Option<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(peek()).ok()?];
    // SAFETY: the host writes as many bytes as it has just announced.
    unsafe { take(bytes.as_mut_ptr()) };
    Some(bytes)
}

pub fn receive_text() -> Option<String> {
    receive().map(|bytes| String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
}

pub fn send(bytes: impl AsRef<[u8]>) {
    let bytes = bytes.as_ref();
    // SAFETY: the host copies the bytes before it returns.
    unsafe { give(bytes.as_ptr(), bytes.len()) };
}

//! Recognising what people mistake for PGN, so that an error can say what the file is.

/// How much of a file's start [`foreign_format`] wants to see.
pub const SAMPLE_BYTES: usize = 512;

const SIGNATURES: [(&[u8], &str); 14] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8", "a GIF image"),
    (b"%PDF-", "a PDF document; export the games from it as text"),
    (b"{\\rtf", "an RTF document; save it as plain text"),
    (b"\xd0\xcf\x11\xe0", "a Microsoft Office document; save it as plain text"),
    (b"\xfd7zXZ\0", "an xz archive; unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive; unpack it first"),
    (b"Rar!\x1a", "a RAR archive; unpack it first"),
    (b"\x04\x22\x4d\x18", "an LZ4 archive; unpack it first"),
    (b"\x7fELF", "a program"),
    (b"SQLite format", "an SQLite database"),
    (b"Scid.s", "a Scid database; export it as PGN"),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull`"),
];

const TAR_SIGNATURE_OFFSET: usize = 257;

/// What a file that starts with `start` is, with any remedy, if it is surely not PGN.
pub fn foreign_format(start: &[u8]) -> Option<&'static str> {
    let start = &start[..start.len().min(SAMPLE_BYTES)];
    if let Some(&(_, format)) = SIGNATURES.iter().find(|(magic, _)| start.starts_with(magic)) {
        return Some(format);
    }
    if start.get(TAR_SIGNATURE_OFFSET..).is_some_and(|rest| rest.starts_with(b"ustar")) {
        return Some("a tar archive; unpack it first");
    }
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    let text = text.to_ascii_lowercase();
    let starts_with = |prefix: &str| text.starts_with(prefix.as_bytes());
    if ["<!doctype html", "<html", "<head", "<body"].into_iter().any(starts_with) {
        Some("an HTML page, as a failed download leaves; download it again")
    } else if starts_with("<?xml") {
        Some("an XML document")
    } else if is_json(&text) {
        Some("JSON; ask its source for PGN instead")
    } else {
        is_binary(&text).then_some("binary data")
    }
}

/// What a file with no games is, judged by its first line of text.
pub fn kind_of_text(line: &[u8]) -> &'static str {
    let first_word = line.split(|&byte| byte == b' ').next().unwrap_or_default();
    if first_word.iter().filter(|&&byte| byte == b'/').count() == 7 {
        "a list of FEN or EPD positions"
    } else if line.starts_with(b"<") {
        "HTML or XML"
    } else {
        "plain text with no tags or moves"
    }
}

/// An object with a key, or a list of them. A PGN comment may start with `{"` too.
fn is_json(text: &[u8]) -> bool {
    let object = text.strip_prefix(b"[").unwrap_or(text).trim_ascii_start();
    let key = object.strip_prefix(b"{").and_then(|r| r.trim_ascii_start().strip_prefix(b"\""));
    let after_key = key.and_then(|key| key.split(|&byte| byte == b'"').nth(1));
    after_key.is_some_and(|rest| rest.trim_ascii_start().starts_with(b":"))
}

/// Random bytes are one tenth control characters. A game with a few of them in it is still a game.
fn is_binary(text: &[u8]) -> bool {
    let controls = text.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    let starts_as_pgn = text.starts_with(b"[event") || text.starts_with(b"1.");
    !starts_as_pgn && controls * 25 > text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_that_opens_with_a_quotation_is_not_json() {
        assert_eq!(foreign_format(br#"{"Best by test", he said} 1. e4 *"#), None);
        assert!(foreign_format(b"[\n {\"id\": 1}]").is_some_and(|what| what.contains("JSON")));
    }
}

use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use flate2::bufread::MultiGzDecoder;

use super::composed;
use super::error::{InputError, Place};

/// The largest input file.
const MAX_BYTES: u64 = 1 << 30;

/// Named text in its clean form: decoded, composed (NFC), with `\n` line ends and plain spaces,
/// and without byte order marks or zero-width spaces.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// The lines of its file that come before it.
    lines_before: usize,
}

impl Source {
    /// Cleans `text`. Messages call it `name`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: clean(text), lines_before: 0 }
    }

    /// Reads the file at `path`, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "stdin".into() } else { path.display().to_string() };
        // Saying so here keeps the code pages' tables out of the web page.
        let read = if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            Err(std::io::Error::other("a web page has no files"))
        } else if is_stdin {
            read_limited(std::io::stdin().lock())
        } else {
            std::fs::File::open(path).and_then(|file| {
                refuse_oversize(file.metadata()?.len())?;
                read_limited(file)
            })
        };
        match read {
            Ok(bytes) => Self::decode(name, &bytes),
            Err(error) => Err(InputError::within(&name, None, format!("cannot read it: {error}"))),
        }
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte order mark; failing those, the likeliest
    /// legacy code page. Bytes that are gzipped are unpacked first.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, InputError> {
        let (name, is_packed) = (name.into(), bytes.starts_with(&[0x1f, 0x8b]));
        let unpacked = is_packed.then(|| read_limited(MultiGzDecoder::new(bytes))).transpose();
        let fault =
            |error| InputError::within(&name, None, format!("cannot unpack its gzip: {error}"));
        let unpacked = unpacked.map_err(fault)?;
        let bytes = unpacked.as_deref().unwrap_or(bytes);
        let (text, encoding, damaged) = encoding_of(bytes).decode(bytes);
        let source = Self::new(name, &text);
        let fault = if damaged { '\u{fffd}' } else { '\0' };
        match source.text.find(fault).map(|at| &source.text[at..at]) {
            Some(at) if damaged => {
                Err(source.error_at(at, format!("not valid {}", encoding.name())))
            }
            Some(at) => Err(source.error_at(at, "a zero byte: this is not a text file")),
            None => Ok(source),
        }
    }

    /// The name that messages use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The clean text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The texts from each line that `is_start` to the next. The first also has what precedes it.
    pub(crate) fn split(self, is_start: fn(&str) -> bool) -> impl Iterator<Item = Self> + Send {
        let starts = self.text.split_inclusive('\n').filter(|line| is_start(line.trim()));
        let ends = starts.skip(1).map(|line| self.offset_of(line)).collect();
        self.cut(ends)
    }

    /// The texts before each of `ends`, which are the starts of lines, and then the rest.
    pub(crate) fn cut(self, ends: Vec<usize>) -> impl Iterator<Item = Self> + Send {
        let (mut start, mut lines_before) = (0, self.lines_before);
        ends.into_iter().chain([self.text.len()]).map(move |end| {
            let text = self.text[std::mem::replace(&mut start, end)..end].to_owned();
            let part = Self { name: self.name.clone(), text, lines_before };
            lines_before += part.text.matches('\n').count();
            part
        })
    }

    /// The line, from 1, of `part`, a slice of [`Self::text`].
    pub(crate) fn line_of(&self, part: &str) -> usize {
        let before = self.text.get(..self.offset_of(part)).unwrap_or_default();
        self.lines_before + before.matches('\n').count() + 1
    }

    /// Where `part`, a slice of [`Self::text`], lies in it.
    pub(crate) fn bytes_of(&self, part: &str) -> std::ops::Range<usize> {
        self.offset_of(part)..self.offset_of(part) + part.len()
    }

    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr())
    }

    /// A fault of the whole text.
    pub(crate) fn error(&self, cause: impl Into<String>) -> InputError {
        InputError::within(&self.name, None, cause)
    }

    /// A fault at `part`, a slice of [`Self::text`], so that readers need not count lines.
    pub(crate) fn error_at(&self, part: &str, cause: impl Into<String>) -> InputError {
        let offset = self.offset_of(part);
        let Some((before, after)) = self.text.split_at_checked(offset) else {
            return self.error(cause);
        };
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = offset + after.find('\n').unwrap_or(after.len());
        let place = Place {
            line: self.line_of(part),
            column: before[start..].chars().count() + 1,
            width: part.chars().take_while(|&c| c != '\n').count(),
            line_text: self.text[start..end].into(),
        };
        InputError::within(&self.name, Some(place), cause)
    }

    /// A fault just past the last word: something is missing.
    pub(crate) fn error_at_end(&self, cause: impl Into<String>) -> InputError {
        let end = self.text.trim_end().len();
        self.error_at(&self.text[end..end], cause)
    }

    /// An error on the line, counted from 1, that another parser has named.
    #[cfg(feature = "stress")]
    pub(crate) fn error_on_line(&self, line: usize, cause: String) -> InputError {
        match self.text.lines().nth(line.saturating_sub(1)) {
            Some(line) => self.error_at(line, cause),
            None => self.error_at_end(cause),
        }
    }
}

fn refuse_oversize(bytes: u64) -> std::io::Result<()> {
    if bytes > MAX_BYTES {
        return Err(std::io::Error::other("it is past the limit of 1 GiB"));
    }
    Ok(())
}

fn read_limited(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    refuse_oversize(bytes.len() as u64)?;
    Ok(bytes)
}

/// The encoding of `bytes` when they have no byte order mark, which `decode` gives precedence.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // The detector leaves UTF-16 out. Its zero bytes show it, and the order of its bytes.
    let head = &bytes[..bytes.len().min(4096)];
    let zeros_from = |start| head.iter().skip(start).step_by(2).filter(|&&byte| byte == 0).count();
    let (even, odd) = (zeros_from(0), zeros_from(1));
    if bytes.len().is_multiple_of(2) && even.abs_diff(odd) * 16 > head.len() {
        return if odd > even { UTF_16LE } else { UTF_16BE };
    }
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

fn clean(text: &str) -> String {
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    if text.is_ascii() && !text.contains('\r') {
        return text.into();
    }
    let plain: String = (text.replace("\r\r\n", "\n").replace("\r\n", "\n").chars())
        .filter_map(|c| match c {
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' => None,
            c if c.is_whitespace() && !c.is_ascii() => Some(' '),
            c => Some(c),
        })
        .collect();
    composed(plain)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    use unicode_normalization::{UnicodeNormalization, is_nfc};

    use super::*;
    use crate::search::Random;

    fn decoded(bytes: &[u8]) -> String {
        Source::decode("file", bytes).unwrap().text
    }

    #[test]
    fn every_saved_form_reads_as_the_clean_one() {
        let units = || "a 민준\r\nb\r\n".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let decomposed: String = "\u{feff}a\u{a0}민준\rb\r\x1a".nfd().collect();
        let korean = EUC_KR.encode("a 민준\nb\n").0;
        let marked = [&[0xff, 0xfe], &little[..]].concat();
        for bytes in [&little[..], &big, &marked, decomposed.as_bytes(), &korean] {
            assert_eq!(decoded(bytes), "a 민준\nb\n");
        }
    }

    #[test]
    fn legacy_code_pages_are_read() {
        for (encoding, text) in [
            (WINDOWS_1252, "Renée Zoë"),
            (WINDOWS_1252, "Jürgen José\nJosé Françoise\n"),
            (EUC_KR, "민준 서연\n서연 지호\n"),
            (GBK, "张伟 王芳\n王芳 李娜\n李娜 刘洋\n刘洋 张伟\n"),
            (WINDOWS_1251, "Иван Мария\nМария Ольга\n"),
            (SHIFT_JIS, "さくら はると\nはると 結衣\n"),
        ] {
            assert_eq!(decoded(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn damaged_and_binary_files_are_refused_at_their_line() {
        let damaged = ["\u{feff}민준 서연\n지호 ".as_bytes(), &[0xff]].concat();
        assert_eq!(Source::decode("file", &damaged).unwrap_err().line(), Some(2));
        assert_eq!(Source::decode("file", b"ab\ncd\n\0").unwrap_err().line(), Some(3));
    }

    #[test]
    fn damaged_bytes_give_clean_text_or_a_refusal_with_a_place() {
        let text = "\u{feff}3 4\r\n민준\u{a0}Zoe\u{308}\r\n";
        let saved = [
            text.as_bytes().to_vec(),
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().skip(1).flat_map(u16::to_be_bytes).collect(),
            EUC_KR.encode("3 4\r\n민준 서연\r\n").0.into(),
        ];
        let (mut random, mut refused) = (Random::new(1), 0);
        for mut bytes in saved.into_iter().cycle().take(8000) {
            for _ in 0..=random.below(3) {
                let at = random.below(bytes.len() as u64) as usize;
                let end = at + random.below(2) as usize;
                let strays: Vec<u8> = (0..random.below(3)).map(|_| random.word() as u8).collect();
                bytes.splice(at..end, strays);
            }
            match Source::decode("file", &bytes) {
                Ok(Source { text, .. }) => {
                    assert!(is_nfc(&text) && !text.contains(['\r', '\0', '\u{feff}']), "{bytes:?}");
                }
                Err(error) => {
                    assert!(error.line().is_some() && format!("{error:#}").ends_with('^'));
                    refused += 1;
                }
            }
        }
        assert!((200..7500).contains(&refused), "{refused}");
    }

    #[test]
    fn an_error_points_at_its_place() {
        let source = Source::new("board.txt", "...\n가x.\n");
        let error = source.error_at(&source.text()[7..8], "stray");
        assert_eq!(format!("{error:#}"), "board.txt:2:2: stray\n  | 가x.\n  |   ^");
    }
}

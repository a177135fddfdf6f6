//! Backslash escapes, as `$'…'` and `printf` read them.

pub fn unescape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        out.push_str(plain);
        let (character, length) = escaped(escape).unwrap_or(('\\', 0));
        out.push(character);
        rest = &escape[length..];
    }
    out + rest
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn escaped(text: &str) -> Option<(char, usize)> {
    let number = |skipped: usize, radix: u32, most_digits: usize| {
        let digits =
            text[skipped..].chars().take(most_digits).take_while(|digit| digit.is_digit(radix)).count();
        let value = u32::from_str_radix(&text[skipped..skipped + digits], radix).ok()?;
        Some((char::from_u32(if radix == 8 { value & 0xff } else { value })?, skipped + digits))
    };
    let character = match *text.as_bytes().first()? {
        b'0'..=b'7' => return number(0, 8, 3),
        b'x' => return number(1, 16, 2),
        b'u' => return number(1, 16, 4),
        b'U' => return number(1, 16, 8),
        b'c' => return text.get(1..2).map(|key| (char::from(key.as_bytes()[0] & 0x1f), 2)),
        b'a' => '\x07',
        b'b' => '\x08',
        b'e' | b'E' => '\x1b',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'v' => '\x0b',
        plain @ (b'\\' | b'\'' | b'"' | b'?') => char::from(plain),
        _ => return None,
    };
    Some((character, 1))
}

/// Appends `number` in decimal, several times as fast as `write!`.
#[inline]
pub(crate) fn push_decimal(out: &mut Vec<u8>, mut number: u64) {
    let start = out.len();
    let length = number.checked_ilog10().unwrap_or(0) as usize + 1;
    // A copy of fixed size needs no call.
    out.extend_from_slice(&[0; 20]);
    out.truncate(start + length);
    for digit in out[start..].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
}

/// Appends a line of `numbers` with spaces between them.
pub(crate) fn push_line(out: &mut Vec<u8>, numbers: impl IntoIterator<Item = i64>) {
    for (at, number) in numbers.into_iter().enumerate() {
        if at > 0 {
            out.push(b' ');
        }
        if number < 0 {
            out.push(b'-');
        }
        push_decimal(out, number.unsigned_abs());
    }
    out.push(b'\n');
}

/// Appends `number` in decimal, several times as fast as `write!`.
#[inline]
pub(super) fn push_decimal(out: &mut Vec<u8>, mut number: u64) {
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

//! Keys and paths, read eight bytes at a time. They are so short that a call to `memchr` or `memcmp` costs more.

/// A key's first eight bytes, as a number that sorts as they do.
#[inline]
pub fn head(key: &str) -> u64 {
    let bytes = key.as_bytes();
    match (bytes.first_chunk(), bytes.first_chunk(), bytes.last_chunk()) {
        (Some(eight), _, _) => u64::from_be_bytes(*eight),
        // The two halves overlap, and agree where they do.
        (None, Some(first), Some(last)) => {
            u64::from(u32::from_be_bytes(*first)) << 32 | u64::from(u32::from_be_bytes(*last)) << (64 - 8 * bytes.len())
        }
        _ => bytes.iter().rev().fold(0, |head, byte| head >> 8 | u64::from(*byte) << 56),
    }
}

/// Whether two keys with one [`head`] are the same.
#[inline]
pub fn same_rest(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    match a.len() {
        length if length != b.len() => false,
        ..=8 => true,
        9..=16 => a.last_chunk::<8>() == b.last_chunk(),
        17..=24 => a.last_chunk::<16>() == b.last_chunk(),
        _ => a == b,
    }
}

/// `str::split` for an ASCII separator.
#[inline]
pub fn parts(text: &str, separator: u8) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some(end) = position(text.as_bytes(), separator) else { return Some(text) };
        rest = text.get(end + 1..);
        text.get(..end)
    })
}

#[inline]
fn position(bytes: &[u8], wanted: u8) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let find = |start: usize, word: &[u8; 8]| {
        // A byte that matches becomes zero, and the first zero byte is the first to borrow.
        let apart = u64::from_le_bytes(*word) ^ (ONES * u64::from(wanted));
        let zeros = apart.wrapping_sub(ONES) & !apart & ONES << 7;
        (zeros != 0).then(|| start + zeros.trailing_zeros() as usize / 8)
    };
    let Some(last) = bytes.last_chunk() else { return bytes.iter().position(|byte| *byte == wanted) };
    let mut words = bytes.as_chunks().0.iter().enumerate();
    words.find_map(|(number, word)| find(8 * number, word)).or_else(|| find(bytes.len() - 8, last))
}

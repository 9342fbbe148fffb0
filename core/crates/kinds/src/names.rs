//! Hashes and generated names. They depend on their input alone, so every platform gives the same.

/// Consonants and digits only, so that a generated name never spells a word.
const ALPHABET: &[u8; 27] = b"bcdfghjklmnpqrstvwxz2456789";

/// 32-bit FNV-1a, which Kubernetes and Argo use for template hashes and node ids.
pub fn fnv32(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193))
}

/// 64-bit FNV-1a, continued from `seed`, with its bits mixed once more so that near inputs look unrelated.
pub fn hash64(seed: u64, bytes: &[u8]) -> u64 {
    let start = seed ^ 0xcbf2_9ce4_8422_2325;
    let hash = bytes.iter().fold(start, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3));
    let hash = (hash ^ (hash >> 31)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ (hash >> 29)
}

/// A hash in the shape of a pod-template hash: one letter or digit for each decimal digit.
pub fn template_hash(bytes: &[u8]) -> String {
    fnv32(bytes).to_string().bytes().map(|digit| char::from(ALPHABET[usize::from(digit) % ALPHABET.len()])).collect()
}

/// The name that `generateName` gives.
pub fn generated(prefix: &str, serial: u64) -> String {
    let hash = hash64(serial, prefix.as_bytes());
    let suffix = (0..5).map(|place| char::from(ALPHABET[(hash / 27_u64.pow(place) % 27) as usize]));
    prefix.chars().take(58).chain(suffix).collect()
}

pub fn uid(serial: u64) -> String {
    let hash = hash64(serial, b"uid");
    format!("{:08x}-{:04x}-4{:03x}-8000-{serial:012x}", hash >> 32, (hash >> 16) & 0xffff, hash & 0xfff)
}

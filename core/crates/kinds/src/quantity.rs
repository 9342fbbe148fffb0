//! Kubernetes quantities, such as `500m` and `1Gi`.

/// The amount in whole units, or `None` for a unit that is rare or wrong.
pub fn parse(text: &str) -> Option<f64> {
    const UNITS: [(&str, f64); 10] = [
        ("m", 1e-3),
        ("", 1.0),
        ("k", 1e3),
        ("M", 1e6),
        ("G", 1e9),
        ("T", 1e12),
        ("Ki", (1_u64 << 10) as f64),
        ("Mi", (1_u64 << 20) as f64),
        ("Gi", (1_u64 << 30) as f64),
        ("Ti", (1_u64 << 40) as f64),
    ];
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    Some(number.parse::<f64>().ok()? * UNITS.into_iter().find(|(name, _)| *name == unit)?.1)
}

//! Reading the memory that a process has used.

/// The most memory that this process has held, where Linux reports it.
pub fn peak_bytes() -> Option<usize> {
    status_bytes("VmHWM:")
}

pub fn status_bytes(field: &str) -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<usize>().ok()? << 10)
}

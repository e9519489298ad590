//! Time and peak memory at a million cells and at ten million: `cargo bench -p mipsmaze-maze`.
//!
//! Each measurement runs in a process of its own, so that its peak memory is its own.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::error::Error;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use mipsmaze_maze::SquareMaze;

const SIDES: [u64; 2] = [1000, 3163];
const OPERATIONS: [&str; 4] = ["generate", "solve", "draw", "read"];
const RUNS: usize = 3;
const SEED: u64 = 1;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [flag, operation, side] if flag == "--measure" => measure(operation, side.parse()?),
        arguments if arguments.iter().any(|argument| argument == "--bench") => report(),
        // `cargo test --all-targets` starts benchmarks too.
        _ => Ok(()),
    }
}

fn report() -> Result<()> {
    println!("{:<10}{:>14}{:>10}{:>10}{:>10}", "operation", "cells", "ms", "ns/cell", "peak MiB");
    for side in SIDES {
        let mut png = Vec::new();
        SquareMaze::generate(side, side, SEED)?.draw().write_png(&mut png)?;
        for operation in OPERATIONS {
            let mut child = Command::new(std::env::current_exe()?)
                .args(["--measure", operation, &side.to_string()])
                .stdin(Stdio::piped())
                .spawn()?;
            child.stdin.take().ok_or("no pipe")?.write_all(if operation == "generate" { &[] } else { &png })?;
            if !child.wait()?.success() {
                return Err(format!("{operation} failed").into());
            }
        }
    }
    Ok(())
}

/// Prints one line. The maze comes as a PNG on standard input, because generating it would set the peak.
fn measure(operation: &str, side: u64) -> Result<()> {
    let mut png = Vec::new();
    io::stdin().read_to_end(&mut png)?;
    let time = match operation {
        "generate" => best_time(|| Ok(SquareMaze::generate(side, side, SEED)?)),
        "read" => best_time(|| Ok(SquareMaze::from_png(&png)?)),
        "solve" => SquareMaze::from_png(&png).map(|maze| best_time(|| Ok(maze.solve()?)))?,
        _ => SquareMaze::from_png(&png)
            .map(|maze| best_time(|| Ok(maze.draw_with_solution()?.write_png(io::sink())?)))?,
    }?;
    let (milliseconds, per_cell) = (time.as_secs_f64() * 1e3, time.as_nanos() / u128::from(side * side));
    let peak = peak_kib().map_or("unknown".into(), |kib| format!("{:.1}", kib / 1024.0));
    println!("{operation:<10}{:>14}{milliseconds:>10.0}{per_cell:>10}{peak:>10}", format!("{side} x {side}"));
    Ok(())
}

fn best_time<T>(work: impl Fn() -> Result<T>) -> Result<Duration> {
    (0..RUNS).try_fold(Duration::MAX, |best, _| {
        let (cpu_start, start) = (cpu_time(), Instant::now());
        black_box(work()?);
        let cpu = cpu_time().zip(cpu_start).map(|(end, start)| end - start);
        Ok(best.min(cpu.unwrap_or_else(|| start.elapsed())))
    })
}

/// Where the system tells it, CPU time keeps other programs out of the figures.
fn cpu_time() -> Option<Duration> {
    // The counter is brought up to date when the scheduler runs.
    std::thread::yield_now();
    let statistics = std::fs::read_to_string("/proc/self/schedstat").ok()?;
    statistics.split(' ').next()?.parse().ok().filter(|&nanoseconds| nanoseconds > 0).map(Duration::from_nanos)
}

fn peak_kib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}

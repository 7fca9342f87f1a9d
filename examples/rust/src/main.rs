//! A pipe candidate for samestep: one JSON object a line in, and one out. docs/protocol.md describes them.
//!
//! `math` and `polygon` are the port, and know nothing of samestep. `ops` connects them to it.

mod json;
mod math;
mod ops;
mod polygon;

use json::{object, Json};
use std::io::{self, BufRead, Write};

fn reply_to(message: &Json) -> Json {
    if message["type"].as_str() == Some("hello") {
        let names = ops::OPS.iter().map(|(name, _)| Json::from(*name)).collect();
        return object! { type: "hello", protocol: Json::Number(1.0), ops: Json::Array(names) };
    }
    let id = message["id"].clone();
    match ops::OPS.iter().find(|(name, _)| message["op"].as_str() == Some(name)) {
        Some((_, answer)) => object! { id: id, out: answer(&message["in"]) },
        None => object! { id: id, skip: "not ported yet" },
    }
}

/// A panic needs no handling: samestep pins it to its case, keeps the message and starts the program again.
fn main() -> io::Result<()> {
    let mut output = io::BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let message = Json::parse(&line?).expect("a line of JSON");
        writeln!(output, "{}", reply_to(&message))?;
        output.flush()?;
    }
    Ok(())
}

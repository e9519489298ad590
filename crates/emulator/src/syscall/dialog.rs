//! MARS's dialog boxes, on the console. A question is printed on a line of its own, and the end of input cancels it.

use mipsmaze_isa::Dialect;

use super::input::whole_real;
use super::{A0, A1, A2, Outcome, Syscall};
use crate::bus::Failure;
use crate::fault::Limit;

const OK: i32 = 0;
const UNREADABLE: i32 = -1;
const CANCELLED: i32 = -2;
const EMPTY: i32 = -3;
const TOO_LONG: i32 = -4;

impl Syscall<'_> {
    pub(super) fn dialog(&mut self, number: u32) -> Outcome {
        self.bus.state.console.has_prompted = false;
        if self.bus.state.console.was_cut {
            return Err(Failure::Limit(Limit::Output));
        }
        let message = self.string(A0)?;
        let value = match number {
            50 => return self.confirm(),
            51..=54 => return self.ask(number),
            55 => Vec::new(),
            56 => (self.registers[A1] as i32).to_string().into(),
            57 => self.single_text().into(),
            58 => self.double_text().into(),
            _ => self.string(A1)?,
        };
        self.print([message, value, b"\n".into()].concat())
    }

    fn confirm(&mut self) -> Outcome {
        let answer = self.bus.state.console.read_text()?.unwrap_or_default().trim().to_ascii_lowercase();
        let choice = match &*answer {
            "y" | "yes" | "0" => 0,
            "n" | "no" | "1" => 1,
            _ => 2,
        };
        self.set(A0, choice)
    }

    fn ask(&mut self, number: u32) -> Outcome {
        let answer = self.bus.state.console.read_text()?;
        let text = answer.as_deref().unwrap_or_default();
        let status = match number {
            51 => {
                let integer = text.trim().parse::<i32>();
                self.set(A0, integer.clone().unwrap_or(0) as u32)?;
                integer.map_or(UNREADABLE, |_| OK)
            }
            52 | 53 => {
                let real = whole_real(text);
                let (single, double) = real.unwrap_or_default();
                self.set_real(single, double, number == 53)?;
                real.map_or(UNREADABLE, |_| OK)
            }
            _ if text.is_empty() => EMPTY,
            _ => {
                let room = ((self.registers[A2] as i32).max(1) - 1) as usize;
                let mut bytes = Dialect::Mars.encode_text(text);
                let status = if bytes.len() > room { TOO_LONG } else { OK };
                bytes.push(b'\n');
                bytes.truncate(room);
                bytes.push(0);
                self.store(A1, &bytes).map(|()| status)?
            }
        };
        self.set(A1, answer.map_or(CANCELLED, |text| if text.is_empty() { EMPTY } else { status }) as u32)
    }
}

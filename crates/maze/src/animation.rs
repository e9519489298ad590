//! The CS 200 algorithm at work, as a GIF.

use std::io::{self, Write};

use crate::cs200::{self, Compass, Event, Generator, Seed};
use crate::grid::{Point, Size, SizeError};

#[derive(Clone, Copy)]
enum Ink {
    Wall,
    /// A call of `Visit` that has not returned.
    Waiting,
    Running,
    Finished,
}

/// In the order of [`Ink`], and far apart in brightness, so that they do not depend on colour vision.
const PALETTE: [[u8; 3]; 4] = [[32, 38, 52], [255, 184, 77], [214, 40, 40], [255, 255, 255]];
const MAX_FRAMES: u32 = 1000;
const PREFERRED_PIXELS: u32 = 800;
const MAX_SQUARE_PIXELS: u32 = 12;
/// Delays are in hundredths of a second.
const STEP_DELAY: u16 = 4;
const FINAL_DELAY: u16 = 300;

/// The carving and backtracking of the [reference maze](cs200::maze): the running call of `Visit` is red, the calls
/// that wait for it are amber, and finished rooms are white.
///
/// ```
/// use mipsmaze_maze::{Animation, Size, cs200};
///
/// let mut gif = Vec::new();
/// Animation::new(Size::new(9, 7)?, cs200::Seed::new(1234567891)?, cs200::RGEN)?.write_gif(&mut gif)?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Animation {
    size: Size,
    generator: Generator,
}

impl Animation {
    /// The most columns, and the most rows.
    pub const MAX_SIDE: u32 = 2001;

    /// The animation for a seed.
    pub fn new(size: Size, seed: Seed, rgen: u32) -> Result<Animation, SizeError> {
        if size.width().max(size.height()) > Animation::MAX_SIDE {
            return Err(SizeError::TooLargeToAnimate(size));
        }
        Ok(Animation { size, generator: Generator::new(seed, rgen) })
    }

    /// Writes a looping GIF with a frame for each call and each return, or for several in a large maze.
    pub fn write_gif(&self, out: impl Write) -> io::Result<()> {
        self.encode(out).map_err(|error| match error {
            gif::EncodingError::Io(error) => error,
            other => io::Error::other(other),
        })
    }

    fn encode(&self, out: impl Write) -> Result<(), gif::EncodingError> {
        let mut canvas = Canvas::new(self.size);
        let (width, height) = (canvas.pixels(self.size.width()), canvas.pixels(self.size.height()));
        let mut encoder = gif::Encoder::new(out, width, height, PALETTE.as_flattened())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;

        let rooms = (self.size.width() / 2) * (self.size.height() / 2);
        let steps_per_frame = (2 * rooms).div_ceil(MAX_FRAMES);
        let (mut generator, mut steps, mut written) = (self.generator.clone(), 0, Ok(()));
        let observe = |event| {
            if !matches!(event, Event::Tunnel(_)) {
                // A frame is written as the next step begins, which leaves the last one to be given a longer delay.
                if steps % steps_per_frame == 0 && written.is_ok() {
                    written = encoder.write_frame(&canvas.take_frame(STEP_DELAY));
                }
                steps += 1;
                canvas.show(event);
            }
        };
        cs200::carve(self.size, Compass::ORDER, || generator.rand(0, 3), observe);
        written?;
        encoder.write_frame(&canvas.take_frame(FINAL_DELAY))?;
        encoder.into_inner().map(drop)
    }
}

struct Canvas {
    size: Size,
    square_pixels: u32,
    squares: Vec<Ink>,
    /// The rooms of the calls that have not returned.
    calls: Vec<Point>,
    /// The top left and bottom right of what has changed since the last frame.
    changed: Option<(Point, Point)>,
}

impl Canvas {
    fn new(size: Size) -> Canvas {
        Canvas {
            size,
            square_pixels: (PREFERRED_PIXELS / size.width().max(size.height())).clamp(1, MAX_SQUARE_PIXELS),
            squares: vec![Ink::Wall; (size.width() * size.height()) as usize],
            calls: Vec::new(),
            changed: Some((Point::default(), Point::new(size.width() - 1, size.height() - 1))),
        }
    }

    fn pixels(&self, squares: u32) -> u16 {
        (squares * self.square_pixels) as u16
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Enter(room) => {
                self.paint_step(self.calls.last().copied().unwrap_or(room), room, Ink::Waiting);
                self.paint(room, Ink::Running);
                self.calls.push(room);
            }
            Event::Leave(room) => {
                self.calls.pop();
                let caller = self.calls.last().copied();
                self.paint_step(room, caller.unwrap_or(room), Ink::Finished);
                caller.into_iter().for_each(|caller| self.paint(caller, Ink::Running));
            }
            Event::Tunnel(_) => {}
        }
    }

    /// Paints the room that is left, and the square on the way to the next.
    fn paint_step(&mut self, from: Point, to: Point, ink: Ink) {
        self.paint(from, ink);
        self.paint(Point::new(from.x.midpoint(to.x), from.y.midpoint(to.y)), ink);
    }

    fn paint(&mut self, square @ Point { x, y }: Point, ink: Ink) {
        self.squares[(y * self.size.width() + x) as usize] = ink;
        let (first, last) = self.changed.unwrap_or((square, square));
        self.changed = Some((Point::new(first.x.min(x), first.y.min(y)), Point::new(last.x.max(x), last.y.max(y))));
    }

    /// A frame of only what has changed.
    fn take_frame(&mut self, delay: u16) -> gif::Frame<'static> {
        let (first, last) = self.changed.take().unwrap_or_default();
        let scaled = |first: u32, last: u32| {
            (first..=last).flat_map(|square| std::iter::repeat_n(square, self.square_pixels as usize))
        };
        let ink = |x, y| self.squares[(y * self.size.width() + x) as usize] as u8;
        gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            left: self.pixels(first.x),
            top: self.pixels(first.y),
            width: self.pixels(last.x - first.x + 1),
            height: self.pixels(last.y - first.y + 1),
            buffer: scaled(first.y, last.y).flat_map(|y| scaled(first.x, last.x).map(move |x| ink(x, y))).collect(),
            ..gif::Frame::default()
        }
    }
}

use mipsmaze_maze::cs200::{self, RGEN, Seed};
use mipsmaze_maze::{Animation, Grid, Size};

use crate::model::WHITE;

/// Plays an animation, checks that it ends on the reference maze, and counts its frames.
fn play(width: u64, height: u64) -> usize {
    let (size, seed) = (Size::new(width, height).unwrap(), Seed::new(1234567891).unwrap());
    let mut file = Vec::new();
    Animation::new(size, seed, RGEN).unwrap().write_gif(&mut file).unwrap();

    let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
    let (palette, pixels_across) = (decoder.global_palette().unwrap().to_vec(), usize::from(decoder.width()));
    let (mut screen, mut frames) = (vec![0; pixels_across * usize::from(decoder.height())], 0);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
            screen[y * pixels_across + usize::from(frame.left)..][..row.len()].copy_from_slice(row);
        }
        frames += 1;
    }
    let (maze, scale) = (cs200::maze(size, seed, RGEN), pixels_across / width as usize);
    for square in size.points() {
        let ink = usize::from(screen[(square.y as usize * pixels_across + square.x as usize) * scale]);
        assert_eq!(palette[3 * ink..][..3] == WHITE, maze.get(square) == Some(Grid::OPEN), "at {square}");
    }
    frames
}

#[test]
fn after_the_solid_grid_there_is_a_frame_for_each_call_and_each_return() {
    assert_eq!(play(3, 3), 1 + 2);
    assert_eq!(play(79, 23), 1 + 2 * 429);
}

#[test]
fn a_large_maze_takes_several_steps_a_frame() {
    assert!((500..=1001).contains(&play(301, 201)));
}

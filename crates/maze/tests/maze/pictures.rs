use std::io::Cursor;

use mipsmaze_maze::{Picture, PictureError, Point, SizeError, SquareMaze};
use png::{BitDepth, ColorType};
use proptest::prelude::*;

use crate::model::{BLACK, RED, Rgb, WHITE, bitmap, edited_mazes};

fn png_of(picture: &Picture<'_>) -> Vec<u8> {
    let mut png = Vec::new();
    picture.write_png(&mut png).unwrap();
    png
}

fn decode(png: &[u8]) -> Vec<Vec<Rgb>> {
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let rgb = |pixel: &[u8]| pixel.try_into().unwrap_or([pixel[0]; 3]);
    bytes.chunks(frame.line_size).map(|row| row.chunks(frame.color_type.samples()).map(rgb).collect()).collect()
}

fn encode(rows: &[Vec<Rgb>], colour: ColorType, depth: BitDepth, convert: impl Fn(Rgb) -> Vec<u8>) -> Vec<u8> {
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, rows[0].len() as u32, rows.len() as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let bytes: Vec<u8> = rows.concat().into_iter().flat_map(convert).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
    png
}

fn read_bitmap(rows: &[Vec<Rgb>]) -> Result<SquareMaze, PictureError> {
    SquareMaze::from_png(&encode(rows, ColorType::Rgb, BitDepth::Eight, Vec::from))
}

/// Paints the rectangles and the straight strokes of an SVG.
fn rasterise(picture: &Picture<'_>) -> Vec<Vec<Rgb>> {
    let mut svg = Vec::new();
    picture.write_svg(&mut svg).unwrap();
    let mut rows = vec![vec![[1, 2, 3]; picture.width() as usize]; picture.height() as usize];
    let mut fill = |x: usize, y: usize, width: usize, height: usize, colour| {
        rows[y..y + height].iter_mut().for_each(|row| row[x..x + width].fill(colour));
    };
    for element in String::from_utf8(svg).unwrap().lines() {
        let attribute = |name: &str| element.split(&format!(" {name}=\"")).nth(1)?.split('"').next();
        let number = |name| attribute(name).map_or(0, |digits| digits.parse().unwrap());
        if element.starts_with("<rect") {
            fill(number("x"), number("y"), number("width"), number("height"), WHITE);
        }
        for stroke in attribute("d").unwrap_or_default().split('M').skip(1) {
            let numbers: Vec<usize> = stroke.split([' ', 'h', 'v']).map(|digits| digits.parse().unwrap()).collect();
            let (width, height) = if stroke.contains('h') { (numbers[2] + 1, 1) } else { (1, numbers[2] + 1) };
            fill(numbers[0], numbers[1], width, height, if attribute("stroke") == Some("red") { RED } else { BLACK });
        }
    }
    rows
}

fn assert_drawn_and_read(maze: &SquareMaze) {
    for picture in [Ok(maze.draw()), maze.draw_with_solution()].into_iter().flatten() {
        let expected = bitmap(maze, picture.solution().map(|solution| solution.path()));
        let png = png_of(&picture);
        assert!(decode(&png) == expected, "the PNG differs");
        assert!(rasterise(&picture) == expected, "the SVG differs");
        assert_eq!(SquareMaze::from_png(&png).as_ref(), Ok(maze));
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn every_pixel_follows_the_specification_and_reads_back(maze in edited_mazes()) {
        assert_drawn_and_read(&maze);
    }
}

#[test]
fn a_picture_larger_than_the_buffers_is_exact_too() {
    assert_drawn_and_read(&SquareMaze::generate(150, 90, 3).unwrap());
}

#[test]
fn any_colour_type_is_read() {
    let maze = SquareMaze::generate(7, 5, 1).unwrap();
    let rows = bitmap(&maze, Some(maze.solve().unwrap().path()));
    let grey = |[red, green, _]: Rgb| red / 5 + green / 5 * 4;
    // The floor is transparent black.
    let alpha = |pixel| if pixel == WHITE { 0 } else { 255 };
    for png in [
        encode(&rows, ColorType::Grayscale, BitDepth::Eight, |pixel| vec![grey(pixel)]),
        encode(&rows, ColorType::Grayscale, BitDepth::Sixteen, |pixel| vec![grey(pixel); 2]),
        encode(&rows, ColorType::GrayscaleAlpha, BitDepth::Eight, |pixel| vec![0, alpha(pixel)]),
        encode(&rows, ColorType::Rgb, BitDepth::Sixteen, |pixel| pixel.map(|channel| [channel; 2]).concat()),
        encode(&rows, ColorType::Rgba, BitDepth::Eight, |pixel| vec![pixel[0] & !pixel[1], 0, 0, alpha(pixel)]),
    ] {
        assert_eq!(SquareMaze::from_png(&png).as_ref(), Ok(&maze));
    }
}

/// The file is this maze's solved picture, saved again by ImageMagick with `-interlace PNG`.
#[test]
fn an_interlaced_picture_is_read() {
    assert_eq!(SquareMaze::from_png(include_bytes!("interlaced.png")), Ok(SquareMaze::generate(6, 3, 7).unwrap()));
}

#[test]
fn a_picture_that_is_no_maze_is_refused() {
    assert_eq!(read_bitmap(&vec![vec![WHITE; 20]; 21]), Err(PictureError::OtherSize(20, 21)));
    assert_eq!(read_bitmap(&[vec![BLACK]]), Err(PictureError::OtherSize(1, 1)));
    assert_eq!(read_bitmap(&vec![vec![WHITE; 21]; 21]), Err(PictureError::NoBorder(Point::new(0, 0))));
    assert_eq!(read_bitmap(&vec![vec![BLACK; 21]; 21]), Err(PictureError::DarkCell(Point::new(1, 1))));
    let mut rows = bitmap(&SquareMaze::walled(2, 2).unwrap(), None);
    rows[13][10] = WHITE;
    assert_eq!(read_bitmap(&rows), Err(PictureError::BrokenWall(Point::new(10, 11))));
}

#[test]
fn an_absurd_size_is_refused_from_the_header_alone() {
    let read_header = |width, height| {
        let mut png = Vec::new();
        drop(png::Encoder::new(&mut png, width, height).write_header().unwrap());
        SquareMaze::from_png(&png)
    };
    assert_eq!(read_header(1_000_001, 1_000_001), Err(SizeError::TooManyCells(100_000, 100_000).into()));
    assert_eq!(read_header(200_000_001, 11), Err(PictureError::TooWide(20_000_000)));
}

#[test]
fn a_file_cut_short_anywhere_is_refused_when_read_and_reported_when_written() {
    let maze = SquareMaze::generate(4, 4, 1).unwrap();
    let png = png_of(&maze.draw());
    for length in 0..png.len() {
        assert!(matches!(SquareMaze::from_png(&png[..length]), Err(PictureError::Damaged(_))), "{length} bytes");
        assert!(maze.draw().write_png(&mut vec![0; length][..]).is_err(), "{length} bytes");
    }
}

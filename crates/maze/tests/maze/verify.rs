use mipsmaze_maze::{Flaw, Grid, Point};

const PERFECT: &str = "\
#######
#     #
# ### #
# #   #
#######
";

fn flaw(edits: &[(u32, u32, u8)]) -> Flaw {
    let mut grid = Grid::find(PERFECT).unwrap();
    assert_eq!(grid.verify(), Ok(()));
    edits.iter().for_each(|&(x, y, square)| grid.set(Point::new(x, y), square));
    grid.verify().unwrap_err()
}

#[test]
fn each_flaw_is_named_and_placed() {
    assert_eq!(flaw(&[(2, 1, b'x')]), Flaw::Stray(Point::new(2, 1), 'x'));
    for (x, y) in [(0, 0), (3, 0), (0, 3), (6, 1), (2, 4)] {
        assert_eq!(flaw(&[(x, y, b' ')]), Flaw::BorderHole(Point::new(x, y)));
    }
    assert_eq!(flaw(&[(4, 2, b' ')]), Flaw::CarvedPillar(Point::new(4, 2)));
    assert_eq!(flaw(&[(5, 1, b'#'), (3, 3, b'#')]), Flaw::SolidRoom(Point::new(5, 1), 2));
    assert_eq!(flaw(&[(2, 3, b' ')]), Flaw::Cycle(Point::new(4, 3)));
    assert_eq!(flaw(&[(4, 1, b'#')]), Flaw::Unreachable(Point::new(5, 1), 3));
}

#[test]
fn a_cycle_is_found_although_an_island_keeps_the_count_of_openings_right() {
    assert_eq!(flaw(&[(3, 2, b' '), (1, 2, b'#')]), Flaw::Cycle(Point::new(4, 3)));
}

#[test]
fn messages_count_the_other_rooms() {
    assert_eq!(flaw(&[(4, 1, b'#')]).to_string(), "the room at (5, 1) is unreachable from (1, 1), as are 2 others");
    assert_eq!(
        flaw(&[(1, 1, b'#'), (3, 1, b'#')]).to_string(),
        "the room at (1, 1) was never carved, nor was one other"
    );
}

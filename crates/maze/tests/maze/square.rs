use mipsmaze_maze::Direction::{Down, Right};
use mipsmaze_maze::{Direction, Grid, Point, SizeError, SolveError, SquareMaze, Wall};
use proptest::prelude::*;
use sha2::{Digest, Sha256};

use crate::model::{cells, distances, edited_mazes, is_spanning_tree, moved, perfect_mazes};

fn text(maze: &SquareMaze) -> String {
    Grid::try_from(maze).unwrap().to_string()
}

fn read(text: &str) -> SquareMaze {
    SquareMaze::try_from(&Grid::find(text).unwrap()).unwrap()
}

/// These come from a separate implementation, in Python, of the steps in docs/mazes.md. They must never change.
#[test]
fn a_seed_always_gives_the_same_maze() {
    let expected = "\
#############
#   # # #   #
### # # # ###
#     # #   #
# # # # # # #
# # #     # #
#############
";
    assert_eq!(text(&SquareMaze::generate(6, 3, 7).unwrap()), expected);
    for (width, height, seed, hash) in
        [(50, 50, 0, "d76509f8e5d2e224"), (123, 45, u64::MAX, "6254a73ceff4e057"), (300, 300, 225, "b6a3819aeda89e5c")]
    {
        let digest = Sha256::digest(text(&SquareMaze::generate(width, height, seed).unwrap()));
        assert_eq!(digest[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>(), hash);
    }
}

proptest! {
    #[test]
    fn a_generated_maze_is_a_spanning_tree_inside_its_perimeter(maze in perfect_mazes()) {
        prop_assert!(is_spanning_tree(&maze));
        for cell in cells(&maze) {
            prop_assert!(cell.x + 1 < maze.width() || maze.has_wall(cell, Wall::Right));
            prop_assert!(cell.y + 1 < maze.height() || maze.has_wall(cell, Wall::Bottom));
        }
    }

    #[test]
    fn the_path_is_a_shortest_one_to_the_leftmost_farthest_bottom_cell(maze in edited_mazes()) {
        let bottom_row = distances(&maze).into_iter().filter(|(cell, _)| cell.y == maze.height() - 1);
        match bottom_row.max_by_key(|&(cell, distance)| (distance, std::cmp::Reverse(cell.x))) {
            None => prop_assert!(matches!(maze.solve(), Err(SolveError::Unreachable { .. })), "it was solved"),
            Some((exit, distance)) => {
                let solution = maze.solve().unwrap();
                let walk = |cell, &direction: &Direction| maze.can_travel(cell, direction).then(|| moved(cell, direction));
                prop_assert_eq!(solution.path().iter().try_fold(Point::new(0, 0), walk), Some(exit));
                prop_assert_eq!((solution.exit(), solution.path().len()), (exit, distance));
            }
        }
    }

    #[test]
    fn the_verifier_accepts_exactly_the_spanning_trees(maze in edited_mazes()) {
        prop_assert_eq!(Grid::try_from(&maze).unwrap().verify().is_ok(), is_spanning_tree(&maze));
    }

    #[test]
    fn a_maze_survives_text_with_or_without_its_path(maze in edited_mazes()) {
        prop_assert_eq!(&read(&text(&maze)), &maze);
        if let Ok(solution) = maze.solve() {
            let mut grid = Grid::try_from(&maze).unwrap();
            grid.mark(&solution);
            prop_assert_eq!(grid.to_string().matches('.').count(), 2 * solution.path().len() + 1);
            prop_assert_eq!(&read(&grid.to_string()), &maze);
            grid.unmark(&solution);
            prop_assert_eq!(grid.to_string(), text(&maze));
        }
    }
}

#[test]
fn the_smallest_x_wins_a_tie() {
    let solution = read("#######\n#   # #\n### ###\n#     #\n#######").solve().unwrap();
    assert_eq!((solution.exit(), solution.path().len()), (Point::new(0, 1), 3));
}

#[test]
fn long_corridors_need_no_stack() {
    assert_eq!(SquareMaze::generate(1, 1, 0).unwrap().solve().unwrap().path(), []);
    assert!(SquareMaze::generate(1, 500_000, 0).unwrap().solve().unwrap().path() == [Down].repeat(499_999));
    assert!(SquareMaze::generate(500_000, 1, 0).unwrap().solve().unwrap().path() == [Right].repeat(499_999));
}

#[test]
fn no_step_leaves_or_enters_the_maze() {
    let mut maze = SquareMaze::walled(1, 1).unwrap();
    for cell in [Point::new(0, 0), Point::new(1, 0), Point::new(0, 1), Point::new(u32::MAX, 0)] {
        maze.set_wall(cell, Wall::Right, false);
        maze.set_wall(cell, Wall::Bottom, false);
        assert!(Direction::ALL.iter().all(|&direction| !maze.can_travel(cell, direction)));
    }
}

#[test]
fn make_maze_discards_the_old_maze_unless_the_size_is_refused() {
    let mut maze = SquareMaze::new();
    assert_eq!(maze.solve(), Err(SolveError::Empty));
    maze.make_maze(9, 9, 1).unwrap();
    maze.make_maze(6, 3, 7).unwrap();
    assert_eq!(maze.make_maze(0, 5, 1), Err(SizeError::NoCells(0, 5)));
    assert_eq!(maze.make_maze(1 << 32, 1 << 32, 1), Err(SizeError::TooManyCells(1 << 32, 1 << 32)));
    assert_eq!(maze, SquareMaze::generate(6, 3, 7).unwrap());
}

#[test]
fn no_path_goes_through_a_solid_room() {
    let maze = read("#####\n#   #\n# # #\n##  #\n#####");
    assert_eq!(maze.solve().unwrap().path(), [Right, Down]);
}

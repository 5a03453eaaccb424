//! Setting up situations in a game in lockstep.

use crate::lockstep::Lockstep;
use crate::model::maze::Food;
use crate::model::space::Way::Left;
use crate::model::space::{Tile, Way, centre_of, squared_distance, tile_of};
use crate::model::{Game, Ghost, Rules};

/// The middle of a block of wall, where no ghost can get at Pac-Man.
pub const HIDEOUT: Tile = (3, 6);
const FOR_EVER: u32 = 1 << 20;

pub fn level(number: u32) -> Lockstep {
    Lockstep::new(Rules::Arcade, number)
}

/// Keeps Pac-Man still on a tile.
pub fn pin(game: &mut Lockstep, tile: Tile, facing: Way) {
    game.stage(|round| {
        (round.pacman, round.facing, round.rest) = (centre_of(tile), facing, FOR_EVER)
    });
}

/// A ghost one tile short of `decision`.
pub fn approaching(decision: Tile, heading: Way) -> Ghost {
    Ghost { decision, ..Ghost::roaming(heading.from(decision, -1), heading) }
}

/// Lets Pac-Man eat what is on a tile, then hides him.
pub fn feed(game: &mut Lockstep, tile: Tile) {
    game.stage(|round| (round.pacman, round.rest) = (centre_of(tile), 0));
    game.frames_until(|model| !model.food.contains_key(&tile));
    pin(game, HIDEOUT, Left);
}

/// Eats an energizer, and returns the frames after it on which the ghosts turn white, and the one
/// on which fright ends.
pub fn flashes(game: &mut Lockstep) -> (Vec<u32>, u32) {
    feed(game, (1, 6));
    let (mut whites, mut was_white, mut frame) = (Vec::new(), false, 0);
    while game.model.round.fright_passes > 0 {
        whites.extend((game.model.white && !was_white).then_some(frame));
        was_white = game.model.white;
        game.frame();
        frame += 1;
    }
    (whites, frame)
}

/// A tile with this food that no ghost is near.
pub fn safe(model: &Game, kind: Food) -> Option<Tile> {
    let room = |&tile: &Tile| {
        model.round.ghosts.iter().map(|ghost| squared_distance(tile, tile_of(ghost.at))).min()
    };
    model.food.iter().filter(|&(_, &food)| food == kind).map(|(&tile, _)| tile).max_by_key(room)
}

"""The `crosscheck` stage: compare our rules with Catanatron's, on its own games."""

from typing import Annotated

from pydantic import Field

from ntuple.arena.seeds import parse_seeds
from ntuple.configs.schema import Config, Seeds, Whole
from ntuple.engines.catanatron.crosscheck import CrosscheckResult, check_games
from ntuple.game.rules import MAX_SEATS
from ntuple.stages.framework.session import Session


class CrosscheckConfig(Config):
    bot: str
    players: Annotated[Whole, Field(ge=2, le=MAX_SEATS)]
    seeds: Seeds


def crosscheck(config: CrosscheckConfig, session: Session) -> CrosscheckResult:
    """Makes no run."""
    seeds = parse_seeds(config.seeds)
    with session.progress.task("crosscheck", len(seeds), "games") as advance:
        return check_games(config.bot, config.players, seeds, session.executor.workers, advance)

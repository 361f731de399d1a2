"""`extends:` in a layout. Hydra's own `defaults` would replace the tuples, not add to them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from ntuple.configs.interpolations import check_interpolations
from ntuple.configs.outline import options, unknown_option
from ntuple.configs.shipped_names import check_hides_nothing
from ntuple.configs.user_files import check_file
from ntuple.defaults import CONFIG_FOLDER
from ntuple.errors import UserError


def extend_layout(
    layout: Mapping[str, Any], folders: Sequence[Path], reached: Sequence[str] = ()
) -> dict[str, Any]:
    """The layout with all that it extends. `folders` hold the user's own configs.

    Its tuples follow the base's, and its features and other keys win.
    """
    own = {key: value for key, value in layout.items() if key != "extends" and value is not None}
    if layout.get("extends") is None:
        return own
    base = load_layout(str(layout["extends"]), folders, reached)
    whole = base | own
    # Where a key has the wrong type, the typed config says so.
    match base.get("tuples"), own.get("tuples"):
        case list(first), list(second):
            whole["tuples"] = first + [names for names in second if names not in first]
    match base.get("features"), own.get("features"):
        case dict(inherited), dict(added):
            whole["features"] = inherited | added
    return whole


def load_layout(name: str, folders: Sequence[Path], reached: Sequence[str] = ()) -> dict[str, Any]:
    """The one that `layout=NAME` gives."""
    if name in reached:
        raise UserError(f"The layout {name} would extend itself: {' -> '.join([*reached, name])}.")
    files = (folder / "layout" / f"{name}.yaml" for folder in (CONFIG_FOLDER, *folders))
    file = next(filter(Path.is_file, files), None)
    if file is None:
        raise unknown_option("layout", name, options("layout", folders), folders)
    if file.is_relative_to(CONFIG_FOLDER):
        check_hides_nothing(file, folders)
    else:
        check_file(file)
    config = OmegaConf.load(file)
    layout: Any = OmegaConf.to_container(config)
    check_interpolations(layout)
    layout = OmegaConf.to_container(config, resolve=True)
    return extend_layout(layout, folders, [*reached, name])

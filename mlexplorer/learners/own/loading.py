"""From a student's file or class to a learner. `run_source` is the only place where such text is ever executed."""

import ast
import inspect
import linecache
import sys
import tokenize
import zlib
from functools import lru_cache
from pathlib import Path, PurePath
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import create_model

from mlexplorer import learn
from mlexplorer.core.errors import CodeError, InputError, reason_of
from mlexplorer.core.learner import AnyLearner
from mlexplorer.core.settings import Control, Sizes
from mlexplorer.core.wording import listed
from mlexplorer.learners.language.learner import SteppingOnText
from mlexplorer.learners.own import guard
from mlexplorer.learners.own.agents import OwnAgent, OwnPolicyLearner
from mlexplorer.learners.own.networks import OwnAutoencoder, OwnNetwork
from mlexplorer.learners.own.optimizers import OwnOptimizer
from mlexplorer.learners.own.stepping import (
    SteppingClusterer,
    SteppingDenoiser,
    SteppingEmbedder,
    SteppingEncoder,
    SteppingFromFewLabels,
    SteppingOnRows,
    SteppingPredictor,
)
from mlexplorer.learners.own.unrun import is_free, unrun_learner

LONGEST_SOURCE = 200_000
_BASES: dict[type, Any] = {
    learn.Classifier: SteppingPredictor,
    learn.Regressor: SteppingPredictor,
    learn.Encoder: SteppingEncoder,
    learn.Denoiser: SteppingDenoiser,
    learn.LanguageModel: SteppingOnText,
    learn.Embedder: SteppingEmbedder,
    learn.Autoencoder: OwnAutoencoder,
    learn.Clusterer: SteppingClusterer,
    learn.Network: OwnNetwork,
    learn.Optimizer: OwnOptimizer,
    learn.Agent: OwnAgent,
    learn.PolicyLearner: OwnPolicyLearner,
}
_MAY_BE_TAKEN = {"precision", "training_curve", "augment"}
"""Saved learners may have settings of these names, which then stand in for the program's."""
_has_run: dict[tuple[str, str], type[AnyLearner]] = {}
"""By file name and text: all that the user has run since the program started."""


def read_source(path: Path) -> str:
    try:
        with tokenize.open(path) as file:
            source = file.read(LONGEST_SOURCE + 1)
    except OSError as error:
        raise InputError(f"'{path.name}' cannot be read: {reason_of(error)}.") from None
    except (SyntaxError, UnicodeDecodeError):
        raise InputError(f"'{path.name}' is not Python text in UTF-8.") from None
    if len(source) > LONGEST_SOURCE:
        raise InputError(f"'{path.name}' is longer than the {LONGEST_SOURCE:,} characters that a learner may have.")
    return source


def run_source(file: str, source: str) -> type[AnyLearner]:
    """Only when the user has asked for it. The same text gives the same class, and is not run again."""
    if (file, source) not in _has_run:
        module = _module_of(file, source)
        algorithms = [each for each in vars(module).values() if _is_algorithm(each, module)]
        if not algorithms:
            bases = listed([base.__name__ for base in _BASES], len(_BASES), last="or")
            raise CodeError(file, 1, f"it has no class that is a {bases} of mlexplorer.learn")
        _has_run[file, source] = _learner_of(algorithms[-1], file, source)
    return _has_run[file, source]


def from_stored(file: str, source: str, paradigm: Any, keys: list[str]) -> type[AnyLearner]:
    """It runs nothing."""
    if not file.endswith(".py") or not file.isprintable() or len(file) > 255 or len(source) > LONGEST_SOURCE:
        raise InputError("The code of a learner must come with the name of its file.")
    return _has_run.get((file, source)) or _unrun(file, source, str(paradigm), tuple(keys))


@lru_cache(maxsize=32)
def _unrun(file: str, source: str, paradigm: str, keys: tuple[str, ...]) -> type[AnyLearner]:
    return unrun_learner(file, source, paradigm, list(keys))


@lru_cache(maxsize=32)
def from_class(algorithm: type) -> type[AnyLearner]:
    if not issubclass(algorithm, tuple(_BASES)):
        raise InputError(f"{algorithm.__name__} is no kind of learner that mlexplorer.learn has.")
    return _learner_of(algorithm, f"{algorithm.__name__}.py", _text_of(algorithm))


def _text_of(algorithm: type) -> str:
    """The class with what it uses of its file, and none of the script around it. Empty where there is no file."""
    try:
        text = inspect.getsource(sys.modules[algorithm.__module__])
    except (OSError, TypeError, KeyError):
        return ""
    statements, needed, kept = ast.parse(text).body, {algorithm.__name__}, list[ast.stmt]()
    while more := [each for each in statements if each not in kept and _names_bound(each) & needed]:
        kept += more
        needed |= {node.id for each in more for node in ast.walk(each) if isinstance(node, ast.Name)}
    return "\n\n".join(ast.unparse(each) for each in statements if each in kept) + "\n" if kept else ""


def _names_bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    is_constant = isinstance(statement, ast.Assign | ast.AnnAssign)
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return {name for name in names if is_constant and name.isupper()}


def _module_of(file: str, source: str) -> ModuleType:
    module = ModuleType(f"own_learner_{len(_has_run)}_{zlib.crc32(source.encode(errors='replace')):x}")
    module.__file__ = place = f"<{module.__name__}>/{file}"
    try:
        code = compile(ast.fix_missing_locations(guard.Stoppable().visit(ast.parse(source, place))), place, "exec")
    except (SyntaxError, ValueError, RecursionError) as error:
        problem = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise CodeError(file, getattr(error, "lineno", None) or 1, problem) from None
    linecache.cache[place] = len(source), None, source.splitlines(keepends=True), place  # for `inspect`
    vars(module).update({"print": guard.kept_print, guard.TICK: guard.may_go_on})
    sys.modules[module.__name__] = module
    guard.called(exec, code, vars(module), file=place)
    return module


def _is_algorithm(member: object, module: ModuleType) -> bool:
    return isinstance(member, type) and issubclass(member, tuple(_BASES)) and member.__module__ == module.__name__


def _learner_of(algorithm: Any, file: str, source: str) -> type[AnyLearner]:
    base = next(runner for kind, runner in _BASES.items() if issubclass(algorithm, kind))
    base = SteppingFromFewLabels if base is SteppingPredictor and getattr(algorithm, "few_labels", False) else base

    def mistake(problem: str, word: str) -> CodeError:
        line = next((number for number, text in enumerate(source.splitlines(), 1) if text.strip().startswith(word)), 1)
        return CodeError(PurePath(file).name, line, problem)

    missing = set(algorithm.__abstractmethods__)
    if issubclass(base, OwnNetwork) and (algorithm.parameters, algorithm.start) == (
        learn.Network.parameters,
        learn.Network.start,
    ):
        missing.add("parameters")
    if missing:
        raise mistake(
            f"{algorithm.__name__} needs a method named {listed(sorted(missing))}", f"class {algorithm.__name__}"
        )
    fields: dict[str, Any] = {}
    for key, setting in algorithm.settings().items():
        if not is_free(key, base) or key in base.model_fields.keys() - _MAY_BE_TAKEN:
            raise mistake(f"the program uses the name '{key}' itself: give the setting another", key)
        try:
            fields[key] = _field(key, setting, inspect.get_annotations(algorithm).get(key) in (float, "float"))
        except (ValueError, TypeError) as error:
            raise mistake(str(error), key) from None
    kind: type[AnyLearner] = create_model(algorithm.__name__, __base__=base, **fields)
    about = inspect.cleandoc(
        algorithm.__doc__ or inspect.getdoc(inspect.getmodule(algorithm)) or "A learner of your own."
    )
    kind.name, kind.title, kind.summary = file, file, about.partition("\n\n")[0]
    kind.algorithm, kind.source = algorithm, source
    if issubclass(base, OwnNetwork):
        kind.every_level, kind.scales_levels = (
            algorithm.every_level and not algorithm.weighted_sum,
            algorithm.weighted_sum,
        )
        kind.reads_pictures = algorithm.reads_pictures
    elif issubclass(base, SteppingOnRows):
        kind.every_level = algorithm.every_level
    return kind


def _field(key: str, setting: learn.Setting, is_float: bool) -> tuple[Any, Any]:
    default, low, high = setting.default, setting.low, setting.high
    annotation: Any
    if setting.choices:
        if default not in setting.choices or not all(isinstance(choice, str) for choice in setting.choices):
            raise ValueError(f"the choices of '{key}' must be words, and its default one of them")
        annotation = Literal[setting.choices]
    elif isinstance(default, bool):
        annotation = bool
    elif not isinstance(default, int | float | tuple) or low is None or high is None or not low < high:
        raise ValueError(f"'{key}' needs choices; or True or False; or a number with a low and a high")
    else:
        annotation = Sizes if isinstance(default, tuple) else float if is_float or isinstance(default, float) else int
        default = float(default) if annotation is float and not isinstance(default, tuple) else default
    control = Control(
        setting.label or (key if len(key) == 1 else key.replace("_", " ").capitalize()),
        setting.help or f"The setting '{key}' of the algorithm.",
        low,
        high,
        log=bool(low and high and 0 < 100 * low <= high and annotation is not Sizes),
        choices={choice: choice for choice in setting.choices},
        live=setting.live,
    )
    control.check(default)
    return Annotated[annotation, control], default

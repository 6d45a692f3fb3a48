"""Which tool wrote a file."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from comparisons.engine.errors import Refusal
from comparisons.engine.intake.account import Account
from comparisons.engine.intake.problems import Problems, place_of, quoted
from comparisons.engine.intake.tables.table import Table, from_objects
from comparisons.engine.intake.tools import (
    label_studio,
    labelling,
    legalbench_ru,
    lmsys,
    promptfoo,
    rubric_sets,
    runners,
)
from comparisons.engine.intake.tools.rows import Object, Rows, WatchedRow
from comparisons.engine.intake.values import BadValue
from comparisons.engine.language import gettext as _


class Tool(NamedTuple):
    name: str
    keys: str  # that its first row has
    convert: Callable[[Object, Rows], None]
    is_json_only: bool = True
    fits: Callable[[Collection[str]], bool] = bool  # where those keys are not enough to tell


PROMPTFOO = Tool("promptfoo", "provider prompt success", promptfoo.result)

# The first that fits is taken. AlpacaEval's outputs need no converting.
TOOLS = (
    Tool("LegalBench-RU", "task id answer_type track question", legalbench_ru.item, False),
    Tool("DELTA", "task_id prompt criteria normative_language", rubric_sets.delta),
    Tool("Harvey LAB", "title instructions criteria", rubric_sets.harvey_task),
    Tool("Harvey LAB", "criteria_results task", rubric_sets.harvey_scores),
    Tool("HealthBench", "prompt_id prompt rubrics", rubric_sets.healthbench),
    Tool("PRBench", "task prompt_0 rubric", rubric_sets.prbench, is_json_only=False),
    Tool("BigLaw Bench", "Number Category Prompt Rubric", rubric_sets.biglaw, is_json_only=False),
    Tool("MT-Bench", "question_id g1_winner g2_winner", lmsys.pair_judgment),
    Tool("arena-hard", "model games", lmsys.games),
    Tool("FastChat", "answer1_id answer2_id score", lmsys.review),
    Tool("Arena", "model_a model_b winner anony", lmsys.battle, is_json_only=False),
    Tool("Arena", "model_a model_b winner conversation_a", lmsys.battle),
    Tool("Arena", "model_a model_b winner judge", lmsys.battle, is_json_only=False),
    Tool("Arena", "model_a model_b winner_model_a winner_model_b", lmsys.one_hot_battle, False),
    Tool("MT-Bench", "question_id model_id choices", lmsys.answer),
    Tool("FastChat", "question_id model_id text", lmsys.answer),
    Tool("arena-hard", "uid model messages", lmsys.answer),
    Tool("MT-Bench", "question_id turns", lmsys.question),
    Tool("FastChat", "question_id text category", lmsys.question),
    Tool("arena-hard", "uid prompt category", lmsys.question),
    Tool("AlpacaEval", "generator_1 generator_2 preference", runners.alpaca_annotation, False),
    Tool("OpenAI Batch", "custom_id response", runners.batch_result),
    Tool("OpenAI Batch", "custom_id error", runners.batch_result),
    Tool("OpenAI Batch", "custom_id body", runners.batch_request),
    PROMPTFOO,
    Tool("Label Studio", "data annotations", label_studio.task),
    Tool(
        "Label Studio",
        "annotator annotation_id lead_time",
        label_studio.flat_annotation,
        is_json_only=False,
        fits=label_studio.names_two_sides,
    ),
    Tool(
        "JudgmentBench", "option_a_quality_level option_a_output_id", labelling.judgmentbench, False
    ),
    Tool("LLMFAO", "prompt left right winner", labelling.llmfao, is_json_only=False),
)


def tool_for(keys: Collection[str], is_json: bool) -> Tool | None:
    fitting = (
        tool for tool in TOOLS if all(key in keys for key in tool.keys.split()) and tool.fits(keys)
    )
    return next((tool for tool in fitting if is_json or not tool.is_json_only), None)


def converted(
    tool: Tool, source: str, items: list[tuple[int, Object]], account: Account
) -> list[Table]:
    asked = set(tool.keys.split())
    watched: list[Object] = [WatchedRow(item, asked) for _number, item in items]
    rows = Rows(source, watched, account)
    problems = Problems()
    for (rows.number, _item), item in zip(items, watched, strict=True):
        before = sum(map(len, rows.tables.values()))
        try:
            tool.convert(item, rows)
        except BadValue as error:
            problems.add(place_of(source, rows.number), str(error))
        except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
            cause = _("this is not as %(tool)s writes it (%(error)s).")
            problems.add(
                place_of(source, rows.number),
                cause % {"tool": tool.name, "error": quoted(str(error))},
            )
        if before == sum(map(len, rows.tables.values())):
            account.skip_rows(source, [rows.number], _("no vote between two products"))
    problems.refuse_if_any()
    if items and not rows.tables:
        raise Refusal(f"{source}: " + _("none of its rows holds a vote between two products."))
    rows.skip_columns(key for _number, item in items for key in item if key not in asked)
    tables = [from_objects(source, objects) for objects in rows.tables.values()]
    for table in tables:
        table.tool = tool.name
    return tables

"""The ranking and the scores by one judge, or as the study's judges and lawyers decided them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean
from uuid import UUID

from comparisons.engine.figures.votes import Scope
from comparisons.engine.scoring.checklist import Mark
from comparisons.engine.scoring.formulas import FAULTS, Scores, judge, score_answer
from comparisons.engine.scoring.verdicts import Said
from comparisons.engine.stats.ranking import Ranking, Standing, rank_observed
from comparisons.gradings.scores import StudyScores
from comparisons.judges.judged_round import JudgedRound
from comparisons.judging.verdicts import Pair
from comparisons.models import Judge, Route
from comparisons.results.figures import Results
from comparisons.studies.graded_answers import GradedAnswer


class JudgedResults(Results):
    """With `only`, one judge's own. Otherwise a lawyer's verdict stands wherever there is one."""

    def __init__(
        self, judged_round: JudgedRound, only: Judge | None = None, scope: Scope | None = None
    ) -> None:
        super().__init__(judged_round.round, scope)
        self.judged_round = judged_round
        self.only = only
        self.judges: Sequence[Judge] = (
            [only] if only else [j for j in judged_round.judges if j.decides]
        )
        self.said = [judged_round.said_by(each.version) for each in self.judges]

    def is_in_scope(self, answer: UUID) -> bool:
        author = self.judged_round.authors.get(answer)
        return author is not None and self.covers(author.task, author.condition)

    @cached_property
    def verdicts(self) -> dict[Pair, tuple[float | None, str]]:
        """Each pair's score, and what it rests on.

        One that waits for a lawyer keeps the judges' mean: to drop the close pairs would bias it.
        """
        found: dict[Pair, tuple[float | None, str]] = {}
        referred = self.judged_round.round.comparisons.filter(route=Route.REFERRED)
        waiting = (
            set() if self.only else set(map(frozenset, referred.values_list("first", "second")))
        )
        for pair in {pair for said in self.said for pair in said.pairs}:
            scores = [s.pairs[pair].score if pair in s.pairs else None for s in self.said]
            given = [score for score in scores if score is not None]
            source = "waiting" if frozenset(pair) in waiting else "judges"
            found[pair] = (fmean(given), source) if given == scores else (None, "lacking")
        if found and not any(judge.is_imported for judge in self.judges):
            found |= dict.fromkeys(self.judged_round.identical, (0.5, "identical"))
        if not self.only:
            found |= {
                pair: (rated.verdict, "lawyers") for pair, rated in self.judged_round.rated.items()
            }
        return {pair: each for pair, each in found.items() if self.is_in_scope(pair[0])}

    @cached_property
    def scores(self) -> dict[Pair, float]:
        return {pair: score for pair, (score, _by) in self.verdicts.items() if score is not None}

    @cached_property
    def sources(self) -> Counter[str]:
        return Counter(source for _score, source in self.verdicts.values())

    @cached_property
    def task_count(self) -> int:
        return len({self.judged_round.authors[pair[0]].task for pair in self.scores})

    @cached_property
    def ranking(self) -> Ranking:
        scores = {} if self.is_too_thin else self.scores
        return rank_observed(self.judged_round.observed(scores, self.is_unfinished))

    def _with_counts_only(self, system: str, note: str) -> Standing:
        """With none: the counts at hand are the lawyers'."""
        return Standing(system, notes=[note])

    @cached_property
    def systems(self) -> list[str]:
        return self.judged_round.systems


class JudgedScores(StudyScores):
    results: JudgedResults

    @cached_property
    def _scored(self) -> dict[UUID, tuple[Scores, str]]:
        judged_round = self.results.judged_round
        found = {}
        for answer in {answer for said in self.results.said for answer, _item in said.items}:
            if answer in judged_round.authors:
                is_referred = (
                    answer in judged_round.graded
                    and judged_round.graded[answer].route == Route.REFERRED
                )
                source = "waiting" if is_referred and not self.results.only else "judges"
                found[answer] = (scores := self._by_judges(answer)), source if scores else "lacking"
        for answer, graded in judged_round.graded.items() if not self.results.only else ():
            if graded.scores and answer in judged_round.authors:
                found[answer] = graded.scores, "lawyers"
        return found

    def _by_judges(self, answer: UUID) -> Scores:
        """Each judge's scores are averaged, and not its marks: two may fail it for two reasons."""
        items = list(
            self.results.judged_round.items.get(
                self.results.judged_round.authors[answer].task_pk, {}
            ).values()
        )
        each = []
        for said in self.results.said:
            marks = {
                i.id: Mark(said.items[answer, i.id].value)
                for i in items
                if (answer, i.id) in said.items
            }
            each.append(score_answer(judge(items, [Said(0, "independent", marks)], None)))
        shared = set(each[0]).intersection(*each)
        return {name: fmean(scores[name] for scores in each) for name in shared}

    @cached_property
    def sources(self) -> Counter[str]:
        in_scope = self.results.is_in_scope
        return Counter(source for answer, (_s, source) in self._scored.items() if in_scope(answer))

    @cached_property
    def every_answer(self) -> list[GradedAnswer]:
        answers = []
        for pk, (scores, _source) in self._scored.items():
            author = self.results.judged_round.authors[pk]
            answers.append(
                answer := GradedAnswer(0, pk, *author[:7], 0, [], [], None, Route.JUDGES)
            )
            # A judge says nothing of severity.
            answer.scores = {name: v for name, v in scores.items() if name not in FAULTS.values()}
        return sorted(answers, key=lambda a: (a.task, a.system, a.condition, a.run))

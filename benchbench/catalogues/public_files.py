"""Load a catalogue dataset from public files with pinned checksums."""

from dataclasses import dataclass
from typing import Any

import pandas as pd
from pydantic import Field

from benchbench.catalogues.contrast_converters import CONTRAST_CONVERTERS
from benchbench.catalogues.conversion import Conversion, hash_json
from benchbench.catalogues.perturbation_converters import PERTURBATION_CONVERTERS
from benchbench.catalogues.schema import ConversionSchema
from benchbench.catalogues.serialization import PreparedStudy, deserialize_study, serialize_study
from benchbench.catalogues.study_converters import STUDY_CONVERTERS
from benchbench.io.ids import format_id_comparison
from benchbench.io.read_options import FilterMode, ReadOptions
from benchbench.io.study.gene_filter import filter_low_count_genes
from benchbench.model.audit import Audit
from benchbench.model.errors import AbsentFileError, InputError, UnavailableError
from benchbench.model.gene_sets import SetCollection
from benchbench.model.trial import Trial


@dataclass(frozen=True, eq=False)
class PublicFiles:
    """Alternative conversions that produce the same dataset, in order of preference.

    `filter` applies to `load_trial`, not to `load`.
    """

    name: str
    conversions: list[Conversion]
    filter: FilterMode = "none"

    def is_ready(self) -> bool:
        return any(conversion.cache_path.is_file() for conversion in self.conversions)

    def fetch(self) -> str:
        key = self._fetch_first_available().key
        return key if self.filter == "none" else hash_json(key, self.filter)

    def load(self) -> PreparedStudy:
        return deserialize_study(self._fetch_first_available().load())

    def load_trial(self, sets: SetCollection, audit: Audit) -> Trial:
        study = self.load()
        audit.entries.extend(study.audit.entries)
        matched_sets = sets.match(study.data.genes)
        if not matched_sets.members.size:
            raise InputError(
                f"no set shares a gene with {self.name}."
                + format_id_comparison(("the gene sets", sets.ids), (self.name, study.data.genes))
                + "Set `sets` or `sets_file` to gene sets with the dataset's id type."
            )
        trial = Trial(study.data, matched_sets, parts=study.parts)
        filtered_data = filter_low_count_genes(study.data, ReadOptions(filter=self.filter), audit)
        if filtered_data is study.data:
            return trial
        return trial.take_genes(pd.Index(study.data.genes).isin(filtered_data.genes))

    def _fetch_first_available(self) -> Conversion:
        # Cached conversions come first, so a rerun does not request a file that was missing before.
        reasons = []
        for conversion in sorted(
            self.conversions, key=lambda conversion: not conversion.cache_path.is_file()
        ):
            try:
                conversion.fetch()
            except AbsentFileError as error:
                reasons.append(str(error))
            else:
                return conversion
        raise UnavailableError(" Its fallback failed too: ".join(reasons))


class PublicFilesSchema(ConversionSchema):
    fallback: dict[str, Any] = Field({})
    filter: FilterMode = "none"

    def build_origin(self) -> PublicFiles:
        schemas: list[ConversionSchema] = [self]
        if self.fallback:
            schemas.append(ConversionSchema.read(self.document.get_section("fallback"), "fallback"))
        converters = {**STUDY_CONVERTERS, **PERTURBATION_CONVERTERS, **CONTRAST_CONVERTERS}
        conversions = [schema.build_conversion(converters, serialize_study) for schema in schemas]
        return PublicFiles(self.name, conversions, self.filter)

from . import register as register
from .advice.advise import advise as advise
from .api.enrich import enrich as enrich
from .api.enrich import explore as explore
from .api.redraw import redraw as redraw
from .api.run import run as run
from .api.score import score as score
from .api.score import write_scores as write_scores
from .api.stored_run import Run as Run
from .checks.check import check as check
from .model.arrays import Matrix as Matrix
from .model.arrays import Vector as Vector
from .model.dataset import Dataset as Dataset
from .model.design import Design as Design
from .model.design import Survival as Survival
from .model.errors import InputError as InputError
from .model.errors import NotApplicableError as NotApplicableError
from .model.errors import TooFewSamplesError as TooFewSamplesError
from .model.gene_sets import GeneSets as GeneSets
from .model.metric import Metric as Metric
from .model.results import SetResult as SetResult
from .model.trial import Trial as Trial
from .papers.reproduce import reproduce as reproduce
from .report.enrichment import Enrichment as Enrichment
from .report.study_plots import score_heat_map as score_heat_map

__version__: str

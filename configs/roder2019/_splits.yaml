# The one subset of fig4 and fig5.
extends: _nki.yaml
notes:
  - The paper takes one subset of 200 patients. Of the substitute, all 97 are used.

terms:
  splits=1: {method: gsea_avg}
  splits=2: {method: gsea_avg2}
  splits=25: {method: gsea_avg25}

# Log ratios, with each symbol's probe of largest IQR. Roder et al. 2019 used the later series, in a
# processing that is not available.
format: 1
title: Breast cancer arrays, poor against good prognosis
credit: >-
  van 't Veer et al. 2002 and van de Vijver et al. 2002, from the packages cancerdata and
  seventyGeneData.
terms: >-
  GPL-2 or later; Rosetta Inpharmatics and the NKI reserve their rights in the clinical table.
sets: hallmark_symbols
use: [veer]
defaults: {ids: symbol, species: human, data: substitute, disease: breast cancer}
datasets:
  veer:  # the earlier series, 78 + 19 patients; the cases had a distant metastasis
    study: nki
    fold: 1
    recipe: nki_veer
    files:
      first:
        url: https://raw.githubusercontent.com/bioc/cancerdata/c458aecbca57abd24bb1e0694fd47a4eb96eac15/data/VEER.RData
        sha256: 5c25f5f1bc0aff23e8220368331d8ba99de71f4e0c3f4734eff497f10e16694e
      second:
        url: https://raw.githubusercontent.com/bioc/cancerdata/c458aecbca57abd24bb1e0694fd47a4eb96eac15/data/YOUNG.RData
        sha256: e4a518abc3719fb03bebdb1f6ef23d8a8066c58db05eaf8ac432d7e1f11a3279
  vijver:  # the later series; the cases have the poor 70-gene signature
    study: nki
    fold: 1
    recipe: nki_vijver
    files:
      expression:
        url: https://raw.githubusercontent.com/bioc/cancerdata/c458aecbca57abd24bb1e0694fd47a4eb96eac15/data/VIJVER.RData
        git_blob: f815e12cf26ceab411069775a5a13f1147026c79
      clinical:
        url: https://raw.githubusercontent.com/bioc/seventyGeneData/9e86cda3111d62223e5584114db585c2c0b9a384/inst/extdata/vanDeVijver/nejm_table1.zip
        sha256: 06e72440eb10bb3911be90d930b76db310abeb25c5600cafcb5b7c38bcacc47d

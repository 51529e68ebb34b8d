# Raw counts of the genes that have an Entrez id, a length and a mean CPM above 0.1, by symbol. The
# cases are male. Rahmatallah et al. 2016 used these cell lines, but their table of counts is not
# available and they do not name their 29 females.
format: 1
title: RNA-seq counts of Nigerian cell lines, males against females
credit: >-
  Pickrell et al. 2010; counted by Esnaola et al. 2013 and by ReCount (Frazee et al. 2011); from the
  package tweeDEseqCountData, with lengths from Ensembl 63.
terms: MIT.
sets: c2_v4
use: [balanced]
defaults: {recipe: pickrell, ids: symbol, species: human, data: substitute}
datasets:
  balanced:  # the 29 males, and 29 of the 40 females
    study: pickrell
    fold: 4
    options: {balanced: true}
    files: &esnaola
      expression:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/pickrell1.rda
        sha256: 7111ef11bb5a560228dab170ff3e45c3a0454398ad233006bddde6de26e11316
      annotation:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/annotEnsembl63.rda
        sha256: cf6c9f30a2d02921bdfcb2ce5bdcac161c869e5d2a2a1df492cfdf0cc3e62ad0
  esnaola:  # all 69
    study: pickrell
    fold: 4
    files: *esnaola
  recount:  # all 69, from another pipeline
    study: pickrell
    fold: 4
    files:
      expression:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/pickrell.rda
        sha256: 4245c2b456dcb1b4e63240059e7bded1393dcec0f5452959f19dc511749bd613
      annotation:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/annotEnsembl63.rda
        sha256: cf6c9f30a2d02921bdfcb2ce5bdcac161c869e5d2a2a1df492cfdf0cc3e62ad0

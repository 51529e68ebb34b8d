# The named collections of gene sets. `data` says whether one is the release that its paper used.
format: 1
collections:
  kegg_2017:
    title: KEGG pathways of 2017
    credit: KEGG, Kanehisa Laboratories.
    citation: Kanehisa and Goto (2000), Nucleic Acids Research 28:27
    terms: KEGG's own terms, which allow academic use.
    ids: entrez
    data: substitute
    recipe: kegg_lists
    malacards: kegg
    files:
      sets:
        url: https://raw.githubusercontent.com/alexvpickering/crossmeta/478682b7c5be0d2063bebfa37f9e74a75af858cf/data/gslist.rda
        sha256: d63e559fd9b8a4bc809a99d558b9365264c598689cd76863e3f42e07f58857d5
      titles:
        url: https://raw.githubusercontent.com/alexvpickering/crossmeta/478682b7c5be0d2063bebfa37f9e74a75af858cf/data/gs.names.rda
        sha256: fc7f64bff9f6fcd23436bc0ac5e9001243ccc2b00fbad670f2a0d0047ca1a728
  kegg_2018:
    title: KEGG pathways of 2018
    credit: KEGG, Kanehisa Laboratories.
    citation: Kanehisa and Goto (2000), Nucleic Acids Research 28:27
    terms: KEGG's own terms, which allow academic use.
    ids: entrez
    data: substitute
    recipe: kegg_links
    malacards: kegg
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/MAGeCKFlute/6521c893fd42acb1bfba8f41bf44ae0edadb0142/inst/extdata/pathways_hsa
        sha256: 35a41b00e6e568bbb3013f5e71887191dd3d108e4add64a89c8ec8c7bd99d40f
      titles:
        url: https://raw.githubusercontent.com/bioc/MAGeCKFlute/6521c893fd42acb1bfba8f41bf44ae0edadb0142/inst/extdata/gene2path_hsa
        sha256: 48c223e993f08012bf6c709aaaf1d7a106f7f270eefe885033a6bfc2827ed983
  go_bp:
    title: GO biological processes of 2018
    credit: The Gene Ontology Consortium.
    citation: Ashburner et al. (2000), Nature Genetics 25:25
    terms: >-
      CC-BY-4.0; the file's other rows, which are not used, are under the MSigDB and KEGG terms.
    ids: entrez
    data: substitute
    recipe: go_bp
    malacards: go_bp
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/MAGeCKFlute/6fd77654578de80698ff7993533a0267831ee276/inst/extdata/hsa_c2c3c6c7hgokegg_entrez.gmt.gz
        sha256: 9d9481ee3bde0b6f8e239c7a6f1e3007b1a54b547c5e8984866c6627c2280642
  hallmark_entrez:
    title: MSigDB 6.2 hallmarks
    credit: MSigDB, Broad Institute.
    citation: Liberzon et al. (2015), Cell Systems 1:417
    terms: The MSigDB terms.
    ids: entrez
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/Kumquatum/GWENA/20a810dd433864e98afa5b2af0f0318f0cdbcc1e/inst/extdata/h.all.v6.2.entrez.gmt
        sha256: 3872698cba1ffda351131bbf3605687cd476a40a47047b6442f447b76efd093d
  hallmark_symbols:
    title: MSigDB 6.2 hallmarks
    credit: MSigDB, Broad Institute.
    citation: Liberzon et al. (2015), Cell Systems 1:417
    terms: The MSigDB terms.
    ids: symbol
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/Kumquatum/GWENA/20a810dd433864e98afa5b2af0f0318f0cdbcc1e/inst/extdata/h.all.v6.2.symbols.gmt
        sha256: 0ee07a4abda7bba49e6cf4ce773f1c5a57b24726cd6c6662f01cabe31e22146b
  c2_v3:
    title: MSigDB 3.0 curated sets
    credit: MSigDB, Broad Institute.
    citation: Subramanian et al. (2005), PNAS 102:15545
    terms: The MSigDB terms.
    ids: entrez
    data: original
    recipe: gene_set_collection
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/c2BroadSets.RData
        sha256: 41a685aedeb4ed0b43a6a4a8863489890aa220226219614f6c7dcd2b4a2d3a72
  c2_v3_pathways:
    title: The KEGG, Reactome and BioCarta sets of c2_v3
    credit: MSigDB, Broad Institute.
    citation: Subramanian et al. (2005), PNAS 102:15545
    terms: The MSigDB terms.
    ids: entrez
    data: original
    recipe: gene_set_collection
    only: [KEGG_, REACTOME_, BIOCARTA_]
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/c2BroadSets.RData
        sha256: 41a685aedeb4ed0b43a6a4a8863489890aa220226219614f6c7dcd2b4a2d3a72
  c2_v4:
    title: MSigDB 4.0 curated sets
    credit: MSigDB, Broad Institute.
    citation: Subramanian et al. (2005), PNAS 102:15545
    terms: The MSigDB terms.
    ids: symbol
    data: substitute
    recipe: gmt
    files:
      perturbations:
        url: https://raw.githubusercontent.com/zhilongjia/cogena/2e0e3297282da22c564099bbcc4c9721ece14249/data/c2.cgp.v4.0.symbols.gmt
        sha256: fd5652bff12a834a960871b754c7c581043185b69b9d1b4ced26b45eaab0dd2e
      pathways:
        url: https://raw.githubusercontent.com/zhilongjia/cogena/2e0e3297282da22c564099bbcc4c9721ece14249/data/c2.cp.v4.0.symbols.gmt
        sha256: e281dbf2e8e820dd4bcc8c4f012cd8c3fc22f8980e9258615b4cb6446e3a9145
  c2_v5:
    title: MSigDB 5.0 curated sets
    credit: MSigDB, Broad Institute.
    citation: Subramanian et al. (2005), PNAS 102:15545
    terms: The MSigDB terms.
    ids: entrez
    data: substitute
    recipe: gsa_list
    files:
      sets:
        url: https://raw.githubusercontent.com/mw201608/msigdb/40ce7d066cd6c788e2ef295472c5b82c04c19651/inst/extdata/human/c2.all.v5.0.entrez.gmt.RDS
        sha256: 9be1cb0e258761e29451fe25131a9257c99da290358e11ef2b9c7a5d9c7f4b24
  cahoy_brain:
    title: Genes that mark four types of brain cell
    credit: Cahoy et al. 2008, from the package GSVAdata.
    terms: Artistic-2.0.
    ids: symbol
    data: original
    recipe: r_list
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/brainTxDbSets.RData
        sha256: a09f098bc8e1aeccb7f6153dd1194f1a59cc09b8b8c9662927dd5b252a719e13
  sex_entrez:
    title: Male-specific Y genes, and genes that escape X inactivation
    credit: The package GSVAdata (Hänzelmann et al. 2013).
    terms: Artistic-2.0.
    ids: entrez
    data: original
    recipe: r_vectors
    options: {names: {MSY: msYgenesEntrez, XiE: XiEgenesEntrez}}
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/genderGenesEntrez.RData
        sha256: 239465aac09db14b3008694a33b5a04d84349dd913221d53887cb1bd54f731c1
  sex_ensembl:
    title: Male-specific Y genes, and genes that escape X inactivation
    credit: The package tweeDEseqCountData (Esnaola et al. 2013).
    terms: MIT.
    ids: ensembl
    data: substitute
    recipe: r_vectors
    options: {names: {MSY: msYgenes, XiE: XiEgenes}}
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/tweeDEseqCountData/25ac306fbf1a9073ef84aa66dcf3f47e9315dfaf/data/genderGenes.rda
        sha256: 1b1e41d6a4303041b2da368115a26a4f0402925fdc29368fc18eaf515ffa00b9
  hallmark_ensembl:
    title: MSigDB 6.2 hallmarks
    credit: MSigDB, Broad Institute; ids from Ensembl 109.
    citation: Liberzon et al. (2015), Cell Systems 1:417
    terms: The MSigDB terms.
    ids: ensembl
    data: original
    recipe: gmt_as_ensembl
    files:
      sets:
        url: https://raw.githubusercontent.com/Kumquatum/GWENA/20a810dd433864e98afa5b2af0f0318f0cdbcc1e/inst/extdata/h.all.v6.2.entrez.gmt
        sha256: 3872698cba1ffda351131bbf3605687cd476a40a47047b6442f447b76efd093d
      annotation:
        url: https://raw.githubusercontent.com/stephenturner/annotables/d2e86c7e2ca024d332e0b77db208ae685f59a527/data/grch38.rda
        sha256: 3bc604e67fb1ae4fd51c47612c7dc38f936dd889905724803290e5ff39634c45
  hallmark_mouse:
    title: MSigDB 5 hallmarks, as mouse genes
    credit: MSigDB, Broad Institute.
    citation: Liberzon et al. (2015), Cell Systems 1:417
    terms: The MSigDB terms.
    ids: entrez
    species: mouse
    data: original
    recipe: r_list
    files:
      sets:
        url: https://raw.githubusercontent.com/COMBINE-Australia/RNAseq-R/224e8c8c1032890f02159cd3f38b2c2972bc6500/data/mouse_H_v5.rdata
        sha256: ca9973f9b3be5e5dc52723e81a2fc7125ce5481fd1295653bfbca5dc1b237f2d
  kegg_2018_mouse:
    title: KEGG pathways of the mouse, of 2018
    credit: KEGG, Kanehisa Laboratories.
    citation: Kanehisa and Goto (2000), Nucleic Acids Research 28:27
    terms: KEGG's own terms, which allow academic use.
    ids: entrez
    species: mouse
    data: original
    recipe: kegg_links
    files:
      sets:
        url: https://raw.githubusercontent.com/bioc/MAGeCKFlute/6521c893fd42acb1bfba8f41bf44ae0edadb0142/inst/extdata/pathways_mmu
        sha256: 043c52c9cf6678aec7d845a4f898d7c7bfa0dd782682cd853dc2e467adf97d9e
      titles:
        url: https://raw.githubusercontent.com/bioc/MAGeCKFlute/6521c893fd42acb1bfba8f41bf44ae0edadb0142/inst/extdata/gene2path_mmu
        sha256: 72152ce00e727205b51f1267136a962b006fcd400a737dc17d071213f75a78f3
  dorothea_human:
    title: Signed targets of human transcription factors, of confidence A to C
    credit: DoRothEA (Garcia-Alonso et al. 2019).
    terms: For academic use only.
    ids: symbol
    data: original
    recipe: r_links
    options: {source: tf, target: target, weight: mor, confidence: [A, B, C]}
    files:
      sets:
        url: https://raw.githubusercontent.com/saezlab/dorothea/1461fb75e23e110c2281860526d4333920925282/data/dorothea_hs.rda
        sha256: fd7512dd18f0efcf01be210b652472bf750d70da5c91af12dab455919033f9b0
  dorothea_mouse:
    title: Signed targets of mouse transcription factors, of confidence A to C
    credit: DoRothEA (Garcia-Alonso et al. 2019).
    terms: For academic use only.
    ids: symbol
    species: mouse
    data: original
    recipe: r_links
    options: {source: tf, target: target, weight: mor, confidence: [A, B, C]}
    files:
      sets:
        url: https://raw.githubusercontent.com/saezlab/dorothea/1461fb75e23e110c2281860526d4333920925282/data/dorothea_mm.rda
        sha256: 1b6ba7e8c887b794ebd7432c12f8eeff783582a3f7460d11c3a440de8f2f60a5
  progeny:
    title: The 100 most responsive genes of 14 signalling pathways, with weights
    credit: PROGENy (Schubert et al. 2018); from the package decoupleR.
    terms: The repository that holds the copy is under GPL-3.
    ids: symbol
    data: original
    recipe: r_links
    options: {source: pathway, target: gene, weight: weight}
    files:
      sets:
        url: https://raw.githubusercontent.com/saezlab/decoupleR/b4f84866a2909c6dddc037a3fbb183e32bd5c632/inst/testdata/inputs/input-progeny_genesets.rds
        sha256: 58fbdc5803b77a6a0ae93b5259a059f3e57b1fbf5a62ce10636446eddded14ab
  hallmark_2026:
    title: MSigDB 2026.1 hallmarks
    credit: MSigDB, Broad Institute.
    citation: Liberzon et al. (2015), Cell Systems 1:417
    terms: >-
      The MSigDB terms. This is a third party's copy, which was not compared with the Broad
      Institute's file.
    ids: symbol
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/alejandro-publius/denali/78be8d87b135bda4101d5603eb6364b8b7b0b998/data/genesets/h.all.v2026.1.Hs.symbols.gmt
        sha256: eecaf6dad908334ae885406ec72bdc0646d8917588ed7c219fac92fc5363f596
  hallmark_2026_mouse:
    title: MSigDB 2026.1 mouse hallmarks
    credit: MSigDB, Broad Institute.
    citation: Liberzon et al. (2015), Cell Systems 1:417
    terms: >-
      The MSigDB terms. This is a third party's copy, which was not compared with the Broad
      Institute's file.
    ids: symbol
    species: mouse
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/pdx12320/cochlear-noise-transcriptomics/3422c895c4f61b8ff914d5784f209a5c4b8ed31b/analysis/GSE252285/complete_results/mh.all.v2026.1.Mm.symbols.gmt
        sha256: 3a21be724a87dc0375955e725ca9688b87a26e7b74b62fba0c62da0967b789f7
  reactome_2026:
    title: MSigDB 2026.1 Reactome pathways
    credit: Reactome; MSigDB, Broad Institute.
    citation: Milacic et al. (2024), Nucleic Acids Research 52:D672
    terms: >-
      The MSigDB terms. This is a third party's copy, which was not compared with the Broad
      Institute's file.
    ids: symbol
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/alejandro-publius/denali/78be8d87b135bda4101d5603eb6364b8b7b0b998/data/genesets/c2.cp.reactome.v2026.1.Hs.symbols.gmt
        sha256: 5d61f289a2400cddfbb3a3353829fd2284a360bbe50f2093b566c4b7bea93341
  reactome_2026_mouse:
    title: MSigDB 2026.1 mouse Reactome pathways
    credit: Reactome; MSigDB, Broad Institute.
    citation: Milacic et al. (2024), Nucleic Acids Research 52:D672
    terms: >-
      The MSigDB terms. This is a third party's copy, which was not compared with the Broad
      Institute's file.
    ids: symbol
    species: mouse
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/pdx12320/cochlear-noise-transcriptomics/3422c895c4f61b8ff914d5784f209a5c4b8ed31b/analysis/GSE252285/complete_results/m2.cp.reactome.v2026.1.Mm.symbols.gmt
        sha256: 3beeef870afc4bb803f8e7aa184f8c98a22bcc799b702b48dc7f9c85d50cd3a9
  wikipathways_2026:
    title: MSigDB 2026.1 WikiPathways
    credit: WikiPathways; MSigDB, Broad Institute.
    citation: Agrawal et al. (2024), Nucleic Acids Research 52:D679
    terms: >-
      The MSigDB terms. This is a third party's copy, which was not compared with the Broad
      Institute's file.
    ids: symbol
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/alejandro-publius/denali/78be8d87b135bda4101d5603eb6364b8b7b0b998/data/genesets/c2.cp.wikipathways.v2026.1.Hs.symbols.gmt
        sha256: 42c7a6dedea6a7abbc37f5d77d1ab84cc8fdaad44d7f664026047d23cc78f52c
  wikipathways_2024_mouse:
    title: MSigDB 2024.1 mouse WikiPathways
    credit: WikiPathways; MSigDB, Broad Institute.
    citation: Agrawal et al. (2024), Nucleic Acids Research 52:D679
    terms: >-
      The MSigDB terms. This is a third party's copy, which was not compared with the Broad
      Institute's file.
    ids: symbol
    species: mouse
    data: original
    recipe: gmt
    files:
      sets:
        url: https://raw.githubusercontent.com/louis-jliu/IFITM3-RNAseq-analysis/ca559ce2eb961a7fbd698f5d4dc8d4efede60dbe/data/gene_sets/m2.cp.wikipathways.v2024.1.Mm.symbols.gmt
        sha256: db13d94afbd080fd60b3214cf4afef97c5a029663d11d892761da0a599a83c70
  go_bp_2027:
    title: GO biological processes of 2027-01-01, propagated to parent terms
    credit: The Gene Ontology Consortium and NCBI gene2go; prepared for GOAT (Koopmans 2024).
    citation: Ashburner et al. (2000), Nature Genetics 25:25
    terms: CC-BY-4.0; the repository that holds the copy is under Apache-2.0.
    ids: entrez
    data: original
    recipe: go_json
    options: {ontology: GO_BP}
    malacards: go_bp
    files:
      sets:
        url: https://raw.githubusercontent.com/ftwkoopmans/goat/879cd907592b4a0ae86bd6cb73aa21a6036b34bf/data/genesets_go_gene2go_2027-01-01.json.gz
        sha256: 168a40ada361dd19e42f2871528dae1f2e3648d960ef88563c2bde052a714a45
  go_mf_2027:
    title: GO molecular functions of 2027-01-01, propagated to parent terms
    credit: The Gene Ontology Consortium and NCBI gene2go; prepared for GOAT (Koopmans 2024).
    citation: Ashburner et al. (2000), Nature Genetics 25:25
    terms: CC-BY-4.0; the repository that holds the copy is under Apache-2.0.
    ids: entrez
    data: original
    recipe: go_json
    options: {ontology: GO_MF}
    files:
      sets:
        url: https://raw.githubusercontent.com/ftwkoopmans/goat/879cd907592b4a0ae86bd6cb73aa21a6036b34bf/data/genesets_go_gene2go_2027-01-01.json.gz
        sha256: 168a40ada361dd19e42f2871528dae1f2e3648d960ef88563c2bde052a714a45
  go_cc_2027:
    title: GO cellular components of 2027-01-01, propagated to parent terms
    credit: The Gene Ontology Consortium and NCBI gene2go; prepared for GOAT (Koopmans 2024).
    citation: Ashburner et al. (2000), Nature Genetics 25:25
    terms: CC-BY-4.0; the repository that holds the copy is under Apache-2.0.
    ids: entrez
    data: original
    recipe: go_json
    options: {ontology: GO_CC}
    files:
      sets:
        url: https://raw.githubusercontent.com/ftwkoopmans/goat/879cd907592b4a0ae86bd6cb73aa21a6036b34bf/data/genesets_go_gene2go_2027-01-01.json.gz
        sha256: 168a40ada361dd19e42f2871528dae1f2e3648d960ef88563c2bde052a714a45
  collectri:
    title: Signed targets of human transcription factors
    credit: CollecTRI (Müller-Dott et al. 2023); a third party's undated export.
    citation: Müller-Dott et al. (2023), Nucleic Acids Research 51:10934
    terms: >-
      CollecTRI and its sources set their own terms; the repository that holds the copy states no
      licence.
    ids: symbol
    data: original
    recipe: signed_links
    files:
      sets:
        url: https://raw.githubusercontent.com/jawa23bio/pert-prior-bench/116576284b19b014438f6ce0321086f6df94e95e/data/collectri.csv
        sha256: 5a9d59e33c74974b2ff318294e8797b82bfbe9b337b131acbc62f5c74aad6ecd
  collectri_activated:
    title: Activated targets of human transcription factors
    credit: CollecTRI (Müller-Dott et al. 2023); a third party's undated export.
    citation: Müller-Dott et al. (2023), Nucleic Acids Research 51:10934
    terms: >-
      CollecTRI and its sources set their own terms; the repository that holds the copy states no
      licence.
    ids: symbol
    data: original
    recipe: signed_links
    options: {activated_only: true}
    files:
      sets:
        url: https://raw.githubusercontent.com/jawa23bio/pert-prior-bench/116576284b19b014438f6ce0321086f6df94e95e/data/collectri.csv
        sha256: 5a9d59e33c74974b2ff318294e8797b82bfbe9b337b131acbc62f5c74aad6ecd
  targetscan_human:
    title: Predicted targets of human microRNA families, named by seed
    credit: TargetScan; prepared for the benchmark of enrichMiR (Soutschek et al. 2022).
    citation: Agarwal et al. (2015), eLife 4:e05005
    terms: TargetScan's terms; the repository that holds the copy states no licence.
    ids: symbol
    data: original
    recipe: r_links
    options: {source: family, target: feature}
    files:
      sets:
        url: https://raw.githubusercontent.com/ETHZ-INS/enrichMiR_benchmark/a55dbce64815a8ae53ab0cab095b8f6d8ada8ed0/data/TargetScan_human.rds
        sha256: e0fe72bc5e6ab27471941f0fcc604cceb2bef67db760e0a48519e135303adf0b
  targetscan_rat:
    title: Predicted targets of rat microRNA families, named by seed
    credit: TargetScan; prepared for the benchmark of enrichMiR (Soutschek et al. 2022).
    citation: Agarwal et al. (2015), eLife 4:e05005
    terms: TargetScan's terms; the repository that holds the copy states no licence.
    ids: symbol
    species: rat
    data: original
    recipe: r_links
    options: {source: family, target: feature}
    files:
      sets:
        url: https://raw.githubusercontent.com/ETHZ-INS/enrichMiR_benchmark/a55dbce64815a8ae53ab0cab095b8f6d8ada8ed0/data/TargetScan_rat.rds
        sha256: 6c54c7225630955a0e46168ff71b389e3d2667c7b5213c7af3901b4c909458f8
  encode_k562:
    title: 200 genes that fall after each of 197 knockdowns in K562 cells
    credit: The ENCODE Project Consortium; made by Wang et al. 2024.
    terms: ENCODE's data is free to use; the repository that holds the copy is under GPL-3.
    ids: ensembl
    data: original
    recipe: gmt_without_versions
    files:
      sets:
        url: https://raw.githubusercontent.com/hedgehug/Benchmark/c49b74041e9fa2f5690eeae76e6358a4302a795f/pathway_files/K562_DESEq2.gmt
        sha256: 043ca84ca0aa5bb1a8341aacf9fd16eee3ecc8757a1170f8cf375cd9e19da59b
  kinase_substrates:
    title: The phosphosites that each kinase is known to phosphorylate
    credit: PhosphoSitePlus, PTMsigDB and GPS 5.0; compiled by benchmarKIN.
    terms: The three databases set their own terms; the package is under GPL-3.
    ids: phosphosite
    data: original
    recipe: r_links
    options: {source: source, target: target}
    files:
      sets:
        url: https://raw.githubusercontent.com/saezlab/benchmarKIN/85caa1f0e553b0db924081820074d6fdb0dc37ef/data/curated.rda
        sha256: 2dfcf8147739982e45aee9e10b1e161768ef945ed23d1a5cf3e2570a585a3aac
# How relevant each set is to each disease.
malacards:
  credit: MalaCards, Weizmann Institute; compiled by Geistlinger et al. 2021 (GSEABenchmarkeR).
  citation: >-
    Rappaport et al. (2017), Nucleic Acids Research 45:D877;
    Geistlinger et al. (2021), Briefings in Bioinformatics 22:545
  terms: MalaCards' own terms; the package is under Artistic-2.0.
  files:
    kegg:
      url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarkeR/4e7d8d3dd59d034f82652fb800573cb9e52b1801/inst/extdata/malacards/KEGG.rds
      sha256: 2d49939d2d977dc672ea3555808651a9a8fc03198b5fb72623147622f4ca0d18
    go_bp:
      url: https://raw.githubusercontent.com/waldronlab/GSEABenchmarkeR/4e7d8d3dd59d034f82652fb800573cb9e52b1801/inst/extdata/malacards/GO_BP.rds
      sha256: f64dd7dc1dca4dfcc6df76c3fb2a61509a391912663ca914d1e8ec7e95161290
# Tables that translate gene ids.
gene_tables:
  genes_human:
    title: Ensembl ids, Entrez ids and symbols of human genes
    credit: Ensembl 109; from the package annotables.
    terms: Ensembl's data is free to use; the package is under GPL-3.
    recipe: ensembl_genes
    files:
      table:
        url: https://raw.githubusercontent.com/stephenturner/annotables/d2e86c7e2ca024d332e0b77db208ae685f59a527/data/grch38.rda
        sha256: 3bc604e67fb1ae4fd51c47612c7dc38f936dd889905724803290e5ff39634c45
  genes_mouse:
    title: Ensembl ids, Entrez ids and symbols of mouse genes
    credit: Ensembl 109; from the package annotables.
    terms: Ensembl's data is free to use; the package is under GPL-3.
    recipe: ensembl_genes
    files:
      table:
        url: https://raw.githubusercontent.com/stephenturner/annotables/d2e86c7e2ca024d332e0b77db208ae685f59a527/data/grcm38.rda
        sha256: a2a24be672f70829ebf666a531621c201486c29f38fa883403c3c2a0c7d1c746
  symbols_human:
    title: Previous symbols and aliases of human genes
    credit: HGNC; from the package HGNChelper.
    terms: HGNC's data is free to use; the package is under GPL-2 or later.
    recipe: hgnc_symbols
    files:
      table:
        url: https://raw.githubusercontent.com/waldronlab/HGNChelper/fcbcb976d31f930de3f3438f13611314e460f9cf/data/hgnc.table.rda
        sha256: b2a912dffa397d43e82cd14d07d31316f4e6e3f412908c34f3fdcf24e4742373
  symbols_mouse:
    title: Previous symbols and aliases of mouse genes
    credit: NCBI Gene, from the package nichenetr; checked against HGNC, from HGNChelper.
    terms: The packages are under GPL-3 and GPL-2 or later.
    recipe: mouse_aliases
    files:
      table:
        url: https://raw.githubusercontent.com/saeyslab/nichenetr/66f90d5eeafef280b2b2f339b3fd70ffec1781dd/data/geneinfo_alias_mouse.rda
        sha256: 2845be5b9d81f2384591e4f12879fd7b26943cd7026ce7207b76aea8a3f52cb1
      hgnc:
        url: https://raw.githubusercontent.com/waldronlab/HGNChelper/fcbcb976d31f930de3f3438f13611314e460f9cf/data/hgnc.table.rda
        sha256: b2a912dffa397d43e82cd14d07d31316f4e6e3f412908c34f3fdcf24e4742373
  lengths_human:
    title: Lengths of human genes, by Entrez id
    credit: Hänzelmann et al. 2013; from the package GSVAdata.
    terms: The package is under Artistic-2.0.
    recipe: gene_lengths
    files:
      table:
        url: https://raw.githubusercontent.com/bioc/GSVAdata/6104579187bbf560a18b45eff2185d12d3f2c5c9/data/annotEntrez220212.RData
        sha256: 2653580004db826f7443d4138231140aec2c6da6ccbcd3f0f6517c226370a174
  orthologs:
    title: Orthologs of human and mouse
    credit: NicheNet's gene table of 2022.
    terms: The repository that holds the copy is under GPL-3.
    recipe: orthologs
    files:
      table:
        url: https://raw.githubusercontent.com/torrejoNia/EV-Net/6b0020ff7bdc9b850ef96ba1a27836584c063343/data/geneinfo_2022.rda
        sha256: 25676a4390a5b6f31aca699c031b28cde5944b22ebc7bce342df9cbff3558fe3

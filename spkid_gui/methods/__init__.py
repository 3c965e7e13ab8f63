"""The two papers: Lee and Lee's robust PCA and pruned mixtures, and Choi's SNR weighting and SDR."""

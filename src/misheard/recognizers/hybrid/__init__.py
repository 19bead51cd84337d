"""The neural hybrid: a network that scores the tied states of a GMM-HMM."""

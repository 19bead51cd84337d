"""The GMM-HMM that misheard trains itself."""

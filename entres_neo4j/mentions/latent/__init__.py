"""The latent-feature approach to cross-document co-reference, published by the AKSW group in Leipzig."""

from entres_neo4j.mentions.latent.settings import Factorisation, Hardening, Latent

__all__ = ["Factorisation", "Hardening", "Latent"]

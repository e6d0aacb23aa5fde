"""The learned modules of Knowledgebot, in torch."""

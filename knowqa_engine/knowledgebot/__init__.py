"""The Knowledgebot pipeline (On, Kim and Zhang)."""

BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE attachments (
	memory_id INTEGER NOT NULL, 
	library_id INTEGER NOT NULL, 
	PRIMARY KEY (memory_id, library_id), 
	CONSTRAINT fk_attachments_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE, 
	CONSTRAINT fk_attachments_library_id FOREIGN KEY(library_id) REFERENCES memories (id) ON DELETE CASCADE
);
INSERT INTO "attachments" VALUES(3,1);
CREATE TABLE chats (
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	access TEXT NOT NULL, 
	memory TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE documents (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	digest VARCHAR(64) NOT NULL, 
	pages INTEGER, 
	chars BIGINT NOT NULL, 
	added_at DATETIME NOT NULL, 
	CONSTRAINT fk_documents_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE, 
	CONSTRAINT uq_documents_memory_id_digest UNIQUE (memory_id, digest)
);
INSERT INTO "documents" VALUES(1,1,'handbook','dcd46de43ae63c041c3a9473d236f62a36e89fbabb7aedd33ea68c887b30b09b',NULL,45,'2027-01-04 14:57:09.262106');
CREATE TABLE episodes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_id INTEGER NOT NULL, 
	document_id INTEGER, 
	text TEXT NOT NULL, 
	layout JSON NOT NULL, 
	speaker TEXT, 
	time DATETIME NOT NULL, 
	"key" TEXT, 
	revision BIGINT NOT NULL, 
	model TEXT NOT NULL, 
	learned BIGINT NOT NULL, 
	borrows BOOLEAN NOT NULL, 
	CONSTRAINT fk_episodes_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE, 
	CONSTRAINT fk_episodes_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT uq_episodes_memory_id_key UNIQUE (memory_id, "key")
);
INSERT INTO "episodes" VALUES(1,1,1,'Employees get 25 days of paid holiday a year.','{"place":{"heading":"Leave"}}',NULL,'2027-01-04 14:57:09.262106',NULL,1,'compact-883e301841c9/2',2,0);
INSERT INTO "episodes" VALUES(2,3,NULL,'The spare key is in the blue drawer.','{}','Anna','2027-01-04 14:57:09.836517','k1',2,'compact-883e301841c9/2',3,0);
CREATE TABLE last_questions (
	memory_id INTEGER NOT NULL, 
	asker TEXT NOT NULL, 
	question TEXT NOT NULL, 
	answer TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (memory_id, asker), 
	CONSTRAINT fk_last_questions_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE
);
CREATE TABLE memories (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	revision BIGINT NOT NULL, 
	removals BIGINT NOT NULL, 
	chars BIGINT NOT NULL, 
	CONSTRAINT uq_memories_name UNIQUE (name)
);
INSERT INTO "memories" VALUES(1,'library',3,0,45);
INSERT INTO "memories" VALUES(3,'chat',3,0,36);
CREATE TABLE mlsus (
	episode_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	content JSON NOT NULL, 
	model TEXT NOT NULL, 
	PRIMARY KEY (episode_id, position), 
	CONSTRAINT fk_mlsus_episode_id FOREIGN KEY(episode_id) REFERENCES episodes (id) ON DELETE CASCADE
);
INSERT INTO "mlsus" VALUES(1,0,'{"language":"en","words":[[0,9,"employee","NOUN","Number=Plur",1,"nsubj"],[10,13,"","VERB","",-1,"root"],[14,16,"","NUM","",3,"nummod"],[17,21,"day","NOUN","Number=Plur",1,"obj"],[22,24,"","ADP","",6,"case"],[25,29,"pay","VERB","",6,"amod"],[30,37,"","NOUN","Number=Sing",3,"nmod"],[38,39,"","DET","",8,"det"],[40,44,"","NOUN","Number=Sing",1,"obl"],[44,45,"","PUNCT","",1,"punct"]],"mlsus":[[1,0,10]],"referents":[]}','compact-883e301841c9/2');
INSERT INTO "mlsus" VALUES(2,0,'{"language":"en","words":[[0,3,"","DET","",2,"det"],[4,9,"","ADJ","",2,"compound"],[10,13,"","NOUN","Number=Sing",7,"nsubj"],[14,16,"be","AUX","Number=Sing",7,"cop"],[17,19,"","ADP","",7,"case"],[20,23,"","DET","",7,"det"],[24,28,"","ADJ","",7,"amod"],[29,35,"","NOUN","Number=Sing",-1,"root"],[35,36,"","PUNCT","",7,"punct"]],"mlsus":[[7,0,9]],"referents":[]}','compact-883e301841c9/2');
CREATE TABLE receipts (
	digest VARCHAR(64) NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (digest)
);
CREATE TABLE service_secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE telegram_members (
	memory TEXT NOT NULL, 
	sender TEXT NOT NULL, 
	name TEXT NOT NULL, 
	language TEXT, 
	PRIMARY KEY (memory, sender), 
	CONSTRAINT uq_telegram_members_memory_name UNIQUE (memory, name)
);
CREATE TABLE telegram_updates (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	bot_id BIGINT NOT NULL, 
	update_id BIGINT NOT NULL, 
	payload TEXT, 
	restarts INTEGER NOT NULL, 
	received_at DATETIME NOT NULL, 
	CONSTRAINT uq_telegram_updates_bot_id_update_id UNIQUE (bot_id, update_id)
);
CREATE TABLE telegram_values (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE triplets (
	episode_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	content JSON NOT NULL, 
	model TEXT NOT NULL, 
	PRIMARY KEY (episode_id, position), 
	CONSTRAINT fk_triplets_episode_id FOREIGN KEY(episode_id) REFERENCES episodes (id) ON DELETE CASCADE
);
INSERT INTO "triplets" VALUES(2,0,'{"subject":"The spare key","relation":"is in","object":"the blue drawer","confidence":0.973,"sentence":0,"agent":{"text":"The spare key","lemmas":["spare","key"],"head":"key","kind":"noun","plural":false,"gender":"","owner":[]},"predicate":["is"],"arguments":[{"marker":"in","role":"oblique","mention":{"text":"the blue drawer","lemmas":["blue","drawer"],"head":"drawer","kind":"noun","plural":false,"gender":"","owner":[]}}],"negated":false,"uncertain":false,"derived":false,"conjunct":0}','compact-883e301841c9/2');
CREATE TABLE unanswered (
	id INTEGER NOT NULL, 
	memory_id INTEGER NOT NULL, 
	library_id INTEGER NOT NULL, 
	text TEXT NOT NULL, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_unanswered_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE, 
	CONSTRAINT fk_unanswered_library_id FOREIGN KEY(library_id) REFERENCES memories (id) ON DELETE CASCADE
);
CREATE TABLE uploads (
	id INTEGER NOT NULL, 
	document_id INTEGER NOT NULL, 
	uploader TEXT, 
	name TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_uploads_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "uploads" VALUES(1,1,'Anna','handbook');
CREATE INDEX ix_uploads_document_id ON uploads (document_id);
CREATE INDEX ix_episodes_document_id_memory_id_id ON episodes (document_id, memory_id, id);
CREATE INDEX ix_episodes_document_id_memory_id_model ON episodes (document_id, memory_id, model);
CREATE INDEX ix_episodes_memory_id_learned ON episodes (memory_id, learned);
CREATE INDEX ix_episodes_memory_id_revision ON episodes (memory_id, revision);
CREATE INDEX ix_episodes_memory_id_model ON episodes (memory_id, model);
CREATE INDEX ix_unanswered_library_id_id ON unanswered (library_id, id);
CREATE INDEX ix_unanswered_memory_id ON unanswered (memory_id);
CREATE INDEX ix_telegram_updates_received_at ON telegram_updates (received_at);
CREATE INDEX ix_receipts_time ON receipts (time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('memories',6);
INSERT INTO "sqlite_sequence" VALUES('documents',1);
INSERT INTO "sqlite_sequence" VALUES('episodes',2);
COMMIT;

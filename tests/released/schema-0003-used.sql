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
INSERT INTO "attachments" VALUES(1,12);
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
INSERT INTO "documents" VALUES(1,1,'WhatsApp Chat with Ben.txt','c4f6254037734fc8b59693a1e2746a823652d6d67d08eb9247e6b5e2128fa7a6',NULL,48,'2027-01-04 17:46:11.190838');
INSERT INTO "documents" VALUES(2,1,'йод','5dc7c8516c27d4108f58fbf32bed013eab5b200f8cccb343a8ee7553b3d624b3',NULL,15,'2027-01-04 17:46:11.221878');
INSERT INTO "documents" VALUES(3,1,'Ermintrude','5a4d201136e56ce336e6dc82ce535974d0cd0b249f95f286ce807bbf9b757069',NULL,16,'2027-01-04 17:46:11.245205');
INSERT INTO "documents" VALUES(4,12,'wifi','07f37a6f1987dd9a626c2035a6f27fef89682ded6b4fa79a345a6b307108ed32',NULL,32,'2027-01-04 17:46:11.274015');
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
INSERT INTO "episodes" VALUES(1,1,NULL,'Olga is our accountant.','{}','Anna','2027-01-04 17:46:10.879133',NULL,1,'compact-883e301841c9/2',2,0);
INSERT INTO "episodes" VALUES(2,1,NULL,'Maria is the new intern.','{}','Anna','2027-01-04 17:46:10.960701',NULL,3,'compact-883e301841c9/2',4,0);
INSERT INTO "episodes" VALUES(3,1,NULL,'She is allergic to peanuts.','{}','Anna','2027-01-04 17:46:10.995238',NULL,5,'compact-883e301841c9/2',6,1);
INSERT INTO "episodes" VALUES(4,1,1,'14/03/2026, 09:00 - Ben: The van is in the yard.','{}',NULL,'2027-01-04 17:46:11.190838',NULL,7,'',0,0);
INSERT INTO "episodes" VALUES(5,1,2,'Tea is at five.','{}',NULL,'2027-01-04 17:46:11.221878',NULL,8,'',0,0);
INSERT INTO "episodes" VALUES(6,1,3,'Lunch is at one.','{}',NULL,'2027-01-04 17:46:11.245205',NULL,9,'',0,0);
INSERT INTO "episodes" VALUES(7,12,4,'The wifi password is marmoset77.','{}',NULL,'2027-01-04 17:46:11.274015',NULL,1,'',0,0);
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
INSERT INTO "memories" VALUES(1,'chat',12,0,153);
INSERT INTO "memories" VALUES(12,'library',3,0,32);
INSERT INTO "memories" VALUES(15,'gone',1,0,0);
CREATE TABLE mlsus (
	episode_id INTEGER NOT NULL,
	position INTEGER NOT NULL,
	content JSON NOT NULL,
	model TEXT NOT NULL,
	PRIMARY KEY (episode_id, position),
	CONSTRAINT fk_mlsus_episode_id FOREIGN KEY(episode_id) REFERENCES episodes (id) ON DELETE CASCADE
);
INSERT INTO "mlsus" VALUES(1,0,'{"language":"en","words":[[0,4,"","PROPN","Number=Sing",3,"nsubj"],[5,7,"be","AUX","Number=Sing",3,"cop"],[8,11,"we","PRON","Number=Plur",3,"nmod:poss"],[12,22,"","NOUN","Number=Sing",-1,"root"],[22,23,"","PUNCT","",3,"punct"]],"mlsus":[[3,0,5]],"referents":[]}','compact-883e301841c9/2');
INSERT INTO "mlsus" VALUES(2,0,'{"language":"en","words":[[0,5,"","PROPN","Number=Sing",4,"nsubj"],[6,8,"be","AUX","Number=Sing",4,"cop"],[9,12,"","DET","",4,"det"],[13,16,"","ADJ","",4,"amod"],[17,23,"","NOUN","Number=Sing",-1,"root"],[23,24,"","PUNCT","",4,"punct"]],"mlsus":[[4,0,6]],"referents":[]}','compact-883e301841c9/2');
INSERT INTO "mlsus" VALUES(3,0,'{"language":"en","words":[[0,3,"","PRON","Number=Sing",2,"nsubj"],[4,6,"be","AUX","Number=Sing",2,"cop"],[7,15,"","ADJ","",-1,"root"],[16,18,"","ADP","",4,"case"],[19,26,"peanut","NOUN","Number=Plur",2,"obl"],[26,27,"","PUNCT","",2,"punct"]],"mlsus":[[2,0,6]],"referents":[]}','compact-883e301841c9/2');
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
INSERT INTO "triplets" VALUES(1,0,'{"subject":"Olga","relation":"is","object":"our accountant","confidence":0.985,"sentence":0,"agent":{"text":"Olga","lemmas":["olga"],"head":"olga","kind":"name","plural":false,"gender":"fem","owner":[]},"predicate":["is"],"arguments":[{"marker":"","role":"attribute","mention":{"text":"our accountant","lemmas":["we","accountant"],"head":"accountant","kind":"noun","plural":false,"gender":"","owner":["we"]}}],"negated":false,"uncertain":false,"derived":false,"conjunct":0}','compact-883e301841c9/2');
INSERT INTO "triplets" VALUES(2,0,'{"subject":"Maria","relation":"is","object":"the new intern","confidence":0.982,"sentence":0,"agent":{"text":"Maria","lemmas":["maria"],"head":"maria","kind":"name","plural":false,"gender":"fem","owner":[]},"predicate":["is"],"arguments":[{"marker":"","role":"attribute","mention":{"text":"the new intern","lemmas":["new","intern"],"head":"intern","kind":"noun","plural":false,"gender":"","owner":[]}}],"negated":false,"uncertain":false,"derived":false,"conjunct":0}','compact-883e301841c9/2');
INSERT INTO "triplets" VALUES(3,0,'{"subject":"Maria","relation":"is allergic to","object":"peanuts","confidence":0.982,"sentence":0,"agent":{"text":"Maria","lemmas":["maria"],"head":"maria","kind":"name","plural":false,"gender":"fem","owner":[]},"predicate":["is","allergic"],"arguments":[{"marker":"to","role":"oblique","mention":{"text":"peanuts","lemmas":["peanut"],"head":"peanut","kind":"noun","plural":true,"gender":"","owner":[]}}],"negated":false,"uncertain":false,"derived":false,"conjunct":0}','compact-883e301841c9/2');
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
INSERT INTO "unanswered" VALUES(1,1,12,'Who won the regatta?','2027-01-04 17:46:11.429119');
INSERT INTO "unanswered" VALUES(2,15,12,'Who painted the yacht?','2027-01-04 17:46:11.449416');
CREATE TABLE uploads (
	id INTEGER NOT NULL,
	document_id INTEGER NOT NULL,
	uploader TEXT,
	name TEXT NOT NULL,
	PRIMARY KEY (id),
	CONSTRAINT fk_uploads_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "uploads" VALUES(1,1,'Anna','WhatsApp Chat with Ben.txt');
INSERT INTO "uploads" VALUES(2,2,NULL,'йод');
INSERT INTO "uploads" VALUES(4,3,'Ben','meals');
INSERT INTO "uploads" VALUES(5,4,NULL,'wifi');
CREATE INDEX ix_uploads_document_id ON uploads (document_id);
CREATE INDEX ix_episodes_memory_id_model ON episodes (memory_id, model);
CREATE INDEX ix_episodes_memory_id_learned ON episodes (memory_id, learned);
CREATE INDEX ix_episodes_memory_id_revision ON episodes (memory_id, revision);
CREATE INDEX ix_episodes_document_id_memory_id_id ON episodes (document_id, memory_id, id);
CREATE INDEX ix_episodes_document_id_memory_id_model ON episodes (document_id, memory_id, model);
CREATE INDEX ix_unanswered_memory_id ON unanswered (memory_id);
CREATE INDEX ix_unanswered_library_id_id ON unanswered (library_id, id);
CREATE INDEX ix_telegram_updates_received_at ON telegram_updates (received_at);
CREATE INDEX ix_receipts_time ON receipts (time);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('memories',16);
INSERT INTO "sqlite_sequence" VALUES('episodes',7);
INSERT INTO "sqlite_sequence" VALUES('documents',4);
COMMIT;

<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource>
<Lexicon id="x" label="Tiny" language="en" email="" license="MIT" version="1">
<LexicalEntry id="w0"><Lemma writtenForm="entity" partOfSpeech="n"/><Sense id="w0-entity" synset="x-entity"/></LexicalEntry>
<LexicalEntry id="w1"><Lemma writtenForm="being" partOfSpeech="n"/><Sense id="w1-being" synset="x-being"/></LexicalEntry>
<LexicalEntry id="w2"><Lemma writtenForm="animal" partOfSpeech="n"/><Sense id="w2-animal" synset="x-animal"/></LexicalEntry>
<LexicalEntry id="w3"><Lemma writtenForm="carnivore" partOfSpeech="n"/><Sense id="w3-carnivore" synset="x-carnivore"/></LexicalEntry>
<LexicalEntry id="w4"><Lemma writtenForm="dog" partOfSpeech="n"/><Sense id="w4-dog" synset="x-dog"/></LexicalEntry>
<LexicalEntry id="w5"><Lemma writtenForm="hound" partOfSpeech="n"/><Sense id="w5-dog" synset="x-dog"/></LexicalEntry>
<LexicalEntry id="w6"><Lemma writtenForm="cat" partOfSpeech="n"/><Sense id="w6-cat" synset="x-cat"/></LexicalEntry>
<LexicalEntry id="w7"><Lemma writtenForm="bird" partOfSpeech="n"/><Sense id="w7-bird" synset="x-bird"/></LexicalEntry>
<LexicalEntry id="w8"><Lemma writtenForm="chicken" partOfSpeech="n"/><Sense id="w8-chicken" synset="x-chicken"/><Sense id="w8-chicken2" synset="x-chicken2"/></LexicalEntry>
<LexicalEntry id="w9"><Lemma writtenForm="duck" partOfSpeech="n"/><Sense id="w9-duck" synset="x-duck"/><Sense id="w9-duck2" synset="x-duck2"/></LexicalEntry>
<LexicalEntry id="w10"><Lemma writtenForm="turkey" partOfSpeech="n"/><Sense id="w10-turkey" synset="x-turkey"/><Sense id="w10-turkey2" synset="x-turkey2"/></LexicalEntry>
<LexicalEntry id="w11"><Lemma writtenForm="kiwi" partOfSpeech="n"/><Sense id="w11-kiwi" synset="x-kiwi"/></LexicalEntry>
<LexicalEntry id="w12"><Lemma writtenForm="limb" partOfSpeech="n"/><Sense id="w12-limb" synset="x-limb"/></LexicalEntry>
<LexicalEntry id="w13"><Lemma writtenForm="wing" partOfSpeech="n"/><Sense id="w13-wing" synset="x-wing"/></LexicalEntry>
<LexicalEntry id="w14"><Lemma writtenForm="paw" partOfSpeech="n"/><Sense id="w14-paw" synset="x-paw"/></LexicalEntry>
<LexicalEntry id="w15"><Lemma writtenForm="food" partOfSpeech="n"/><Sense id="w15-food" synset="x-food"/></LexicalEntry>
<LexicalEntry id="w16"><Lemma writtenForm="meat" partOfSpeech="n"/><Sense id="w16-meat" synset="x-meat"/></LexicalEntry>
<LexicalEntry id="w17"><Lemma writtenForm="person" partOfSpeech="n"/><Sense id="w17-person" synset="x-person"/></LexicalEntry>
<LexicalEntry id="w18"><Lemma writtenForm="male" partOfSpeech="n"/><Sense id="w18-male" synset="x-male"/></LexicalEntry>
<LexicalEntry id="w19"><Lemma writtenForm="female" partOfSpeech="n"/><Sense id="w19-female" synset="x-female"/></LexicalEntry>
<LexicalEntry id="w20"><Lemma writtenForm="relative" partOfSpeech="n"/><Sense id="w20-relative" synset="x-relative"/></LexicalEntry>
<LexicalEntry id="w21"><Lemma writtenForm="parent" partOfSpeech="n"/><Sense id="w21-parent" synset="x-parent"/></LexicalEntry>
<LexicalEntry id="w22"><Lemma writtenForm="father" partOfSpeech="n"/><Sense id="w22-father" synset="x-father"/></LexicalEntry>
<LexicalEntry id="w23"><Lemma writtenForm="mother" partOfSpeech="n"/><Sense id="w23-mother" synset="x-mother"/></LexicalEntry>
<LexicalEntry id="w24"><Lemma writtenForm="sibling" partOfSpeech="n"/><Sense id="w24-sibling" synset="x-sibling"/></LexicalEntry>
<LexicalEntry id="w25"><Lemma writtenForm="brother" partOfSpeech="n"/><Sense id="w25-brother" synset="x-brother"/></LexicalEntry>
<LexicalEntry id="w26"><Lemma writtenForm="sister" partOfSpeech="n"/><Sense id="w26-sister" synset="x-sister"/></LexicalEntry>
<LexicalEntry id="w27"><Lemma writtenForm="child" partOfSpeech="n"/><Sense id="w27-child" synset="x-child"/></LexicalEntry>
<LexicalEntry id="w28"><Lemma writtenForm="son" partOfSpeech="n"/><Sense id="w28-son" synset="x-son"/></LexicalEntry>
<LexicalEntry id="w29"><Lemma writtenForm="daughter" partOfSpeech="n"/><Sense id="w29-daughter" synset="x-daughter"/></LexicalEntry>
<Synset id="x-entity" ili="" partOfSpeech="n"></Synset>
<Synset id="x-being" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-entity"/></Synset>
<Synset id="x-animal" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-being"/></Synset>
<Synset id="x-carnivore" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-animal"/><SynsetRelation relType="mero_part" target="x-paw"/></Synset>
<Synset id="x-dog" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-carnivore"/><SynsetRelation relType="mero_part" target="x-paw"/></Synset>
<Synset id="x-cat" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-carnivore"/><SynsetRelation relType="mero_part" target="x-limb"/></Synset>
<Synset id="x-bird" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-animal"/></Synset>
<Synset id="x-chicken" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-bird"/><SynsetRelation relType="mero_part" target="x-wing"/></Synset>
<Synset id="x-duck" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-bird"/><SynsetRelation relType="mero_part" target="x-wing"/></Synset>
<Synset id="x-turkey" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-bird"/><SynsetRelation relType="mero_part" target="x-wing"/></Synset>
<Synset id="x-kiwi" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-bird"/></Synset>
<Synset id="x-limb" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-entity"/></Synset>
<Synset id="x-wing" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-limb"/></Synset>
<Synset id="x-paw" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-limb"/></Synset>
<Synset id="x-food" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-entity"/></Synset>
<Synset id="x-meat" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-food"/></Synset>
<Synset id="x-chicken2" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-meat"/></Synset>
<Synset id="x-duck2" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-meat"/></Synset>
<Synset id="x-turkey2" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-meat"/></Synset>
<Synset id="x-person" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-being"/></Synset>
<Synset id="x-male" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-person"/></Synset>
<Synset id="x-female" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-person"/></Synset>
<Synset id="x-relative" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-person"/></Synset>
<Synset id="x-parent" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-relative"/></Synset>
<Synset id="x-father" ili="" partOfSpeech="n"><Definition>a male parent</Definition><SynsetRelation relType="hypernym" target="x-parent"/></Synset>
<Synset id="x-mother" ili="" partOfSpeech="n"><Definition>a female parent</Definition><SynsetRelation relType="hypernym" target="x-parent"/></Synset>
<Synset id="x-sibling" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-relative"/></Synset>
<Synset id="x-brother" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-sibling"/><SynsetRelation relType="hypernym" target="x-male"/></Synset>
<Synset id="x-sister" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-sibling"/><SynsetRelation relType="hypernym" target="x-female"/></Synset>
<Synset id="x-child" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-relative"/></Synset>
<Synset id="x-son" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-child"/><SynsetRelation relType="hypernym" target="x-male"/></Synset>
<Synset id="x-daughter" ili="" partOfSpeech="n"><SynsetRelation relType="hypernym" target="x-child"/><SynsetRelation relType="hypernym" target="x-female"/></Synset>
</Lexicon>
</LexicalResource>

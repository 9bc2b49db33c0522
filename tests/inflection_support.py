"""Small languages for the tests of inflection. Their paradigms are model-written."""

import random
import re

import typeind
from typeind.induction.inflection.lexemes import Lexemes
from typeind.induction.terms.glossary import shipped_glossary


def unimorph(tags, rows, part="V"):
    """Each row has a form for each tag, the lemma first. `/` parts variants; `?` is unknown."""
    return "".join(
        f"{row.split()[0]}\t{form}\t{part};{tag}\n"
        for row in rows
        for tag, cell in zip(tags.split(), row.split(), strict=True)
        for form in cell.split("/")
        if form != "?"
    )


def analysed(lexicon):
    return Lexemes(lexicon, shipped_glossary()).inflection


def classes(inflection):
    lemmas = [word.lemma for word in inflection.words]
    return {own.name: {lemmas[n] for n in own.words} for own in inflection.classes}


def alternations(inflection):
    lemmas = [word.lemma for word in inflection.words]
    return sorted((a.name, sorted(lemmas[n] for n in a.words)) for a in inflection.alternations)


def listed(inflection):
    return {form for word in inflection.words for own in word.listed.values() for form in own}


def share_listed(inflection):
    words = inflection.words
    exceptions = sum(len(own) for word in words for own in word.listed.values())
    return exceptions / sum(len(own) for word in words for own in word.forms.values())


def induced(lexicon):
    """The result, once its rules have given every form back."""

    def forms(source):
        paradigms = typeind.word_forms(source)
        return [(lemma, {cell: set(own[cell]) for cell in own}) for lemma, own in paradigms]

    result = typeind.induce(lexicon)
    assert forms(result) == forms(lexicon)
    return result


def invented(models, count, seed=0):
    """The models, and then words that begin otherwise and inflect like them."""
    chance, rows = random.Random(seed), dict.fromkeys(models)
    lemmas = {row.split()[0] for row in rows}
    while len(rows) < count:
        forms = chance.choice(models).split()
        onset = re.match("[^aeiouyäöüéаеиоуыя]*", forms[0])[0]
        vowel = forms[0][len(onset)]
        consonants = "бдклмнпрст" if "а" <= vowel <= "я" else "bdfklmnprst"
        new = vowel.join(chance.choices(consonants, k=3))
        row = [re.sub(f"^(ge)?{onset}", rf"\g<1>{new}", form) for form in forms]
        if row[0] not in lemmas:
            lemmas.add(row[0])
            rows[" ".join(row)] = None
    return list(rows)


def _rows(text):
    return [row.strip() for row in re.split(r"[,\n]", text) if row.strip()]


ENGLISH = (
    "NFIN PRS;3;SG PST V.PTCP;PRS",
    _rows("""walk walks walked walking, jump jumps jumped jumping, play plays played playing
    call calls called calling, help helps helped helping, open opens opened opening
    want wants wanted wanting, rain rains rained raining, look looks looked looking
    love loves loved loving, bake bakes baked baking, hope hopes hoped hoping
    smile smiles smiled smiling, dance dances danced dancing, try tries tried trying
    carry carries carried carrying, study studies studied studying, stop stops stopped stopping
    beg begs begged begging, plan plans planned planning, kiss kisses kissed kissing
    watch watches watched watching, fix fixes fixed fixing, sing sings sang singing
    drink drinks drank drinking, take takes took taking"""),
)
GERMAN_VERBS = (
    "NFIN PRS;1;SG PRS;2;SG PRS;3;SG PST;1;SG PST;1;PL V.PTCP;PST",
    [
        *(
            f"{s}en {s}e {s}{e}st {s}{e}t {s}{e}te {s}{e}ten ge{s}{e}t"
            for e, stems in (("", "mach sag kauf leb lern spiel hol frag"), ("e", "red wart bad"))
            for s in stems.split()
        ),
        *(
            f"{s}en {s}e {t}st {t}t {p} {p}en ge{q}en"
            for s, t, p, q in map(
                str.split,
                _rows("""sing sing sang sung, trink trink trank trunk, sink sink sank sunk
                bleib bleib blieb blieb, schreib schreib schrieb schrieb, steig steig stieg stieg
                fahr fähr fuhr fahr, trag träg trug trag, grab gräb grub grab
                helf hilf half holf, werf wirf warf worf, sterb stirb starb storb"""),
            )
        ),
    ],
)
GERMAN_NOUNS = (
    "NOM;SG GEN;SG NOM;PL DAT;PL",
    _rows("""tag tages tage tagen, hund hundes hunde hunden, berg berges berge bergen
    gast gastes gäste gästen, ball balles bälle bällen, sohn sohnes söhne söhnen
    kopf kopfes köpfe köpfen, stuhl stuhles stühle stühlen, kind kindes kinder kindern
    bild bildes bilder bildern, buch buches bücher büchern, land landes länder ländern
    frau frau frauen frauen, zeit zeit zeiten zeiten, blume blume blumen blumen
    katze katze katzen katzen, lampe lampe lampen lampen, lehrer lehrers lehrer lehrern
    vater vaters väter vätern, vogel vogels vögel vögeln, auto autos autos autos
    kino kinos kinos kinos"""),
)
FINNISH = (
    "NOM;SG GEN;SG NOM;PL IN+ESS;SG AT+ESS;SG PRT;SG ESS;SG",
    [
        f"{s} {w}n {w}t {w}ss{a} {w}ll{a} {s}{a} {s}n{a}"
        for a, words in (
            ("a", "talo kala koulu sana auto tuoli kahvi kukka:kuka lakki:laki matto:mato"),
            ("a", "katto:kato kauppa:kaupa katu:kadu sota:soda tapa:tava lupa:luva"),
            ("ä", "kylä kynä sänky:sängy hylly pöllö kesä tyyli tyttö:tytö pöytä:pöydä"),
            ("ä", "seppä:sepä leipä:leivä mökki:möki risti peli"),
        )
        for word in words.split()
        for s, w in [(word.split(":") * 2)[:2]]
    ],
)
HUNGARIAN = (
    "NOM;SG ACC;SG NOM;PL DAT;SG IN+ESS;SG AT+ALL;SG",
    [
        f"{s} {w}{o}t {w}{o}k {w}n{a}k {w}b{a}n {w}h{h}z"
        for o, a, h, words in (
            ("o", "a", "o", "nap pad kalap bolt ablak barack"),
            ("e", "e", "e", "kert szék kép gyerek hegy szem"),
            ("ö", "e", "ö", "tök fürt gyümölcs füst török"),
            ("", "a", "o", "hajó autó kapu alma:almá kutya:kutyá szoba:szobá"),
            ("", "e", "e", "kefe:kefé mese:mesé zene:zené teve:tevé"),
        )
        for word in words.split()
        for s, w in [(word.split(":") * 2)[:2]]
    ],
)
RUSSIAN = (
    "NOM;SG GEN;SG DAT;SG INS;SG NOM;PL GEN;PL DAT;PL",
    [
        " ".join(
            (short if end == "0" else stem + end).replace("кы", "ки").replace("гы", "ги")
            for end in endings.split()
        )
        for endings, words in (
            ("0 а у ом ы ов ам", "стол завод класс мост урок парк куск:кусок замк:замок"),
            ("0 а у ом ы ов ам", "рынк:рынок"),
            ("а ы е ой ы 0 ам", "школ карт ламп рыб книг рук сумк:сумок марк:марок"),
            ("о а у ом а 0 ам", "мест слов дел болот"),
            ("ь и и ью и ей ям", "тетрад част рол двер"),
        )
        for word in words.split()
        for stem, short in [(word.split(":") * 2)[:2]]
    ],
)
POLISH = (
    "NOM;SG GEN;SG DAT;SG ACC;SG INS;SG NOM;PL",
    [
        f"{s}a {s}{y} {soft}e {s}ę {s}ą {s}{y}"
        for word in _rows("""map mapi, ryb rybi, lamp lampi, traw trawi, sow sowi, gazet gazeci
        kobiet kobieci, herbat herbaci, wod wodzi, mod modzi, szkoł szkol, skał skal, kur kurz
        gitar gitarz, matk matc, rzek rzec, nog nodz, drog drodz""")
        for s, soft in [word.split()]
        for y in ["i" if s[-1] in "kg" else "y"]
    ],
)
ITALIAN = (
    "NFIN PRS;1;SG PRS;2;SG PRS;3;SG PRS;1;PL PRS;2;PL PRS;3;PL",
    [
        " ".join(s + "h" * (hard and s[-1] in "cg" and e[0] == "i") + e for e in ends)
        for hard, endings, stems in (
            (
                True,
                "are o i a iamo ate ano",
                "parl cant lavor am pens rest arriv fum cerc gioc pag spieg",
            ),
            (False, "ere o i e iamo ete ono", "cred vend tem batt corr"),
            (False, "ire o i e iamo ite ono", "dorm part sent"),
            (False, "ire isco isci isce iamo ite iscono", "fin cap pul sped"),
        )
        for ends in [endings.split()]
        for s in stems.split()
    ],
)
SWAHILI_NOUNS = (
    "SG PL",
    _rows("""kitabu vitabu, kiti viti, kisu visu, kikombe vikombe, kiatu viatu, mtu watu
    mtoto watoto, mgeni wageni, mpishi wapishi, mti miti, mji miji, mkono mikono, mlango milango
    gari magari, tunda matunda, somo masomo, nyumba nyumba, ndizi ndizi, safari safari"""),
)
SWAHILI_VERBS = (
    "NFIN PRS;1;SG PRS;2;SG PRS;3;SG PST;1;SG PST;3;PL FUT;1;SG",
    [
        f"ku{s} nina{s} una{s} ana{s} nili{s} wali{s} nita{s}"
        for s in _rows("soma, pika, lala, cheza, fika, rudi, jibu, sema, taka, penda")
    ],
)
ARABIC = (
    "PST;3;SG PST;1;SG PST;3;PL PRS;3;SG PRS;1;SG PRS;3;PL",
    [
        f"{p}a {p}tu {p}ū ya{i}u a{i}u ya{i}ūna"
        for a, b, c, v in _rows("ktbu, drsu, dxlu, xrju, sknu, jlsi, ksri, ġsli, ftḥa, ðhba")
        for p, i in [(f"{a}a{b}a{c}", f"{a}{b}{v}{c}")]
    ],
)

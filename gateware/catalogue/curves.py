"""The curves that the libraries know: SEC 2's binary and prime curves, and Ed25519's."""

from dataclasses import dataclass
from functools import cache

from litegf.gateware import polynomial
from litegf.gateware.catalogue.fields import STANDARD_FIELDS, Field
from litegf.gateware.core import Constant, Core
from litegf.gateware.fabric.port import WORD_BITS


@dataclass(frozen=True, kw_only=True)
class Curve:
    """y² + xy = x³ + ax² + b over GF(2^degree)."""

    name: str
    nist_name: str = ""
    degree: int
    cofactor: int
    a: int
    b: int
    x: int  # the generator
    y: int
    order: int

    @property
    def field(self) -> Field:
        return STANDARD_FIELDS[self.degree]

    @property
    def size(self) -> int:
        """The bytes in a coordinate."""
        return (self.degree + 7) // 8

    @property
    def fourth_root_of_b(self) -> int:
        return _fourth_root(self.b, self.field)

    def constant(self, field_number: int) -> Constant:
        """An initialiser for the firmware's `struct lgf_ecdh_curve`."""
        return (
            *(self.name, self.nist_name.lower()),
            *(field_number, self.cofactor, self.order.bit_length()),
            *map(self._words, (self.a, self.b, self.fourth_root_of_b)),
            (self._words(self.x), self._words(self.y)),
            self._words(self.order),
        )

    def _words(self, number: int) -> tuple[int, ...]:
        return tuple(
            number >> low & (1 << WORD_BITS) - 1 for low in range(0, self.degree, WORD_BITS)
        )


@cache
def _fourth_root(element: int, field: Field) -> int:
    """Squaring m times changes nothing, so m − 2 times undoes two."""
    modulus = field.modulus
    for _ in range(field.degree - 2):
        element = polynomial.remainder(int(f"{element:b}", 4), modulus)
    return element


CURVES = (
    Curve(
        name="sect113r1",
        degree=113,
        cofactor=2,
        a=0x3088250CA6E7C7FE649CE85820F7,
        b=0xE8BEE4D3E2260744188BE0E9C723,
        x=0x9D73616F35F4AB1407D73562C10F,
        y=0xA52830277958EE84D1315ED31886,
        order=0x100000000000000D9CCEC8A39E56F,
    ),
    Curve(
        name="sect163k1",
        nist_name="K-163",
        degree=163,
        cofactor=2,
        a=1,
        b=1,
        x=0x2FE13C0537BBC11ACAA07D793DE4E6D5E5C94EEE8,
        y=0x289070FB05D38FF58321F2E800536D538CCDAA3D9,
        order=0x4000000000000000000020108A2E0CC0D99F8A5EF,
    ),
    Curve(
        name="sect163r2",
        nist_name="B-163",
        degree=163,
        cofactor=2,
        a=1,
        b=0x20A601907B8C953CA1481EB10512F78744A3205FD,
        x=0x3F0EBA16286A2D57EA0991168D4994637E8343E36,
        y=0xD51FBC6C71A0094FA2CDD545B11C5C0C797324F1,
        order=0x40000000000000000000292FE77E70C12A4234C33,
    ),
    Curve(
        name="sect193r1",
        degree=193,
        cofactor=2,
        a=0x17858FEB7A98975169E171F77B4087DE098AC8A911DF7B01,
        b=0xFDFB49BFE6C3A89FACADAA7A1E5BBC7CC1C2E5D831478814,
        x=0x1F481BC5F0FF84A74AD6CDF6FDEF4BF6179625372D8C0C5E1,
        y=0x25E399F2903712CCF3EA9E3A1AD17FB0B3201B6AF7CE1B05,
        order=0x1000000000000000000000000C7F34A778F443ACC920EBA49,
    ),
    Curve(
        name="sect233k1",
        nist_name="K-233",
        degree=233,
        cofactor=4,
        a=0,
        b=1,
        x=0x17232BA853A7E731AF129F22FF4149563A419C26BF50A4C9D6EEFAD6126,
        y=0x1DB537DECE819B7F70F555A67C427A8CD9BF18AEB9B56E0C11056FAE6A3,
        order=0x8000000000000000000000000000069D5BB915BCD46EFB1AD5F173ABDF,
    ),
    Curve(
        name="sect233r1",
        nist_name="B-233",
        degree=233,
        cofactor=2,
        a=1,
        b=0x66647EDE6C332C7F8C0923BB58213B333B20E9CE4281FE115F7D8F90AD,
        x=0xFAC9DFCBAC8313BB2139F1BB755FEF65BC391F8B36F8F8EB7371FD558B,
        y=0x1006A08A41903350678E58528BEBF8A0BEFF867A7CA36716F7E01F81052,
        order=0x1000000000000000000000000000013E974E72F8A6922031D2603CFE0D7,
    ),
    Curve(
        name="sect239k1",
        degree=239,
        cofactor=4,
        a=0,
        b=1,
        x=0x29A0B6A887A983E9730988A68727A8B2D126C44CC2CC7B2A6555193035DC,
        y=0x76310804F12E549BDB011C103089E73510ACB275FC312A5DC6B76553F0CA,
        order=0x2000000000000000000000000000005A79FEC67CB6E91F1C1DA800E478A5,
    ),
    Curve(
        name="sect283k1",
        nist_name="K-283",
        degree=283,
        cofactor=4,
        a=0,
        b=1,
        x=0x503213F78CA44883F1A3B8162F188E553CD265F23C1567A16876913B0C2AC2458492836,
        y=0x1CCDA380F1C9E318D90F95D07E5426FE87E45C0E8184698E45962364E34116177DD2259,
        order=0x1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE9AE2ED07577265DFF7F94451E061E163C61,
    ),
    Curve(
        name="sect283r1",
        nist_name="B-283",
        degree=283,
        cofactor=2,
        a=1,
        b=0x27B680AC8B8596DA5A4AF8A19A0303FCA97FD7645309FA2A581485AF6263E313B79A2F5,
        x=0x5F939258DB7DD90E1934F8C70B0DFEC2EED25B8557EAC9C80E2E198F8CDBECD86B12053,
        y=0x3676854FE24141CB98FE6D4B20D02B4516FF702350EDDB0826779C813F0DF45BE8112F4,
        order=0x3FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEF90399660FC938A90165B042A7CEFADB307,
    ),
    Curve(
        name="sect409k1",
        nist_name="K-409",
        degree=409,
        cofactor=4,
        a=0,
        b=1,
        x=int(
            "60F05F658F49C1AD3AB1890F718421"
            "0EFD0987E307C84C27ACCFB8F9F67CC2C460189EB5AAAA62EE222EB1B35540CFE9023746",
            16,
        ),
        y=int(
            "1E369050B7C4E42ACBA1DACBF04299C"
            "3460782F918EA427E6325165E9EA10E3DA5F6C42E9C55215AA9CA27A5863EC48D8E0286B",
            16,
        ),
        order=int(
            "7FFFFFFFFFFFFFFFFFFFFFFFFFFFFF"
            "FFFFFFFFFFFFFFFFFFFFFE5F83B2D4EA20400EC4557D5ED3E3E7CA5B4B5C83B8E01E5FCF",
            16,
        ),
    ),
    Curve(
        name="sect409r1",
        nist_name="B-409",
        degree=409,
        cofactor=2,
        a=1,
        b=int(
            "21A5C2C8EE9FEB5C4B9A753B7B476B"
            "7FD6422EF1F3DD674761FA99D6AC27C8A9A197B272822F6CD57A55AA4F50AE317B13545F",
            16,
        ),
        x=int(
            "15D4860D088DDB3496B0C6064756260"
            "441CDE4AF1771D4DB01FFE5B34E59703DC255A868A1180515603AEAB60794E54BB7996A7",
            16,
        ),
        y=int(
            "61B1CFAB6BE5F32BBFA78324ED106A"
            "7636B9C5A7BD198D0158AA4F5488D08F38514F1FDF4B4F40D2181B3681C364BA0273C706",
            16,
        ),
        order=int(
            "1000000000000000000000000000000"
            "0000000000000000000001E2AAD6A612F33307BE5FA47C3C9E052F838164CD37D9A21173",
            16,
        ),
    ),
    Curve(
        name="sect571k1",
        nist_name="K-571",
        degree=571,
        cofactor=4,
        a=0,
        b=1,
        x=int(
            "26EB7A859923FBC82189631F8103FE4AC9CA2970012D5D46024804801841CA443709584"
            "93B205E647DA304DB4CEB08CBBD1BA39494776FB988B47174DCA88C7E2945283A01C8972",
            16,
        ),
        y=int(
            "349DC807F4FBF374F4AEADE3BCA95314DD58CEC9F307A54FFC61EFC006D8A2C9D4979C0"
            "AC44AEA74FBEBBB9F772AEDCB620B01A7BA7AF1B320430C8591984F601CD4C143EF1C7A3",
            16,
        ),
        order=int(
            "20000000000000000000000000000000000000000000000000000000000000000000000"
            "131850E1F19A63E4B391A8DB917F4138B630D84BE5D639381E91DEB45CFE778F637C1001",
            16,
        ),
    ),
    Curve(
        name="sect571r1",
        nist_name="B-571",
        degree=571,
        cofactor=2,
        a=1,
        b=int(
            "2F40E7E2221F295DE297117B7F3D62F5C6A97FFCB8CEFF1CD6BA8CE4A9A18AD84FFABBD"
            "8EFA59332BE7AD6756A66E294AFD185A78FF12AA520E4DE739BACA0C7FFEFF7F2955727A",
            16,
        ),
        x=int(
            "303001D34B856296C16C0D40D3CD7750A93D1D2955FA80AA5F40FC8DB7B2ABDBDE53950"
            "F4C0D293CDD711A35B67FB1499AE60038614F1394ABFA3B4C850D927E1E7769C8EEC2D19",
            16,
        ),
        y=int(
            "37BF27342DA639B6DCCFFFEB73D69D78C6C27A6009CBBCA1980F8533921E8A684423E43"
            "BAB08A576291AF8F461BB2A8B3531D2F0485C19B16E2F1516E23DD3C1A4827AF1B8AC15B",
            16,
        ),
        order=int(
            "3FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF"
            "E661CE18FF55987308059B186823851EC7DD9CA1161DE93D5174D66E8382E9BB2FE84E47",
            16,
        ),
    ),
)


Point = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class PrimeCurve:
    """y² = x³ + ax + b modulo p, with a prime number of points."""

    name: str
    nist_name: str = ""
    x962_name: str = ""  # which OpenSSL uses
    p: int
    a: int
    b: int
    x: int  # the generator
    y: int
    order: int

    @property
    def names(self) -> tuple[str, ...]:
        """The usual one comes first."""
        return tuple(filter(None, (self.nist_name, self.name, self.x962_name)))

    @property
    def size(self) -> int:
        """The bytes in a coordinate or a scalar."""
        return (self.p.bit_length() + 7) // 8

    def add(self, first: Point, second: Point) -> Point:
        """Raises ValueError where the sum is the point at infinity."""
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x = (slope * slope - x1 - x2) % self.p
        return x, (slope * (x1 - x) - y1) % self.p

    def negate(self, point: Point) -> Point:
        return point[0], -point[1] % self.p


PRIME_CURVES = (
    PrimeCurve(
        name="secp256r1",
        nist_name="P-256",
        x962_name="prime256v1",
        p=2**256 - 2**224 + 2**192 + 2**96 - 1,
        a=-3,
        b=0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B,
        x=0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
        y=0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
        order=0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    ),
    PrimeCurve(
        name="secp384r1",
        nist_name="P-384",
        p=2**384 - 2**128 - 2**96 + 2**32 - 1,
        a=-3,
        b=int(
            "B3312FA7E23EE7E4988E056BE3F82D19"
            "181D9C6EFE8141120314088F5013875AC656398D8A2ED19D2A85C8EDD3EC2AEF",
            16,
        ),
        x=int(
            "AA87CA22BE8B05378EB1C71EF320AD74"
            "6E1D3B628BA79B9859F741E082542A385502F25DBF55296C3A545E3872760AB7",
            16,
        ),
        y=int(
            "3617DE4A96262C6F5D9E98BF9292DC29"
            "F8F41DBD289A147CE9DA3113B5F0B8C00A60B1CE1D7E819D7A431D7C90EA0E5F",
            16,
        ),
        order=int(
            "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF"
            "FFFFFFFFFFFFFFFFC7634D81F4372DDF581A0DB248B0A77AECEC196ACCC52973",
            16,
        ),
    ),
    PrimeCurve(
        name="secp256k1",
        p=2**256 - 2**32 - 977,
        a=0,
        b=7,
        x=0x79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798,
        y=0x483ADA7726A3C4655DA4FBFC0E1108A8FD17B448A68554199C47D08FFB10D4B8,
        order=0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141,
    ),
)


@dataclass(frozen=True, kw_only=True)
class EdwardsCurve:
    """−x² + y² = 1 + dx²y² modulo p."""

    p: int
    d: int
    x: int  # the generator
    y: int
    order: int  # the generator's

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2), p = first, second, self.p
        t = self.d * x1 * x2 * y1 * y2
        x = (x1 * y2 + y1 * x2) * pow(1 + t, -1, p)
        y = (y1 * y2 + x1 * x2) * pow(1 - t, -1, p)
        return x % p, y % p

    def negate(self, point: Point) -> Point:
        return -point[0] % self.p, point[1]


EDWARDS25519 = EdwardsCurve(
    p=2**255 - 19,
    d=0x52036CEE2B6FFE738CC740797779E89800700A4D4141D8AB75EB4DCA135978A3,
    x=0x216936D3CD6E53FEC0A4E231FDD6DC5C692CC7609525A7B2C9562D608F25D51A,
    y=0x6666666666666666666666666666666666666666666666666666666666666658,
    order=2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED,
)


def constants(core: Core) -> dict[str, Constant]:
    """For the C header: the curves over a core's fields, in a list that ends with an empty one."""
    fields = core.binary_fields
    curves = (c.constant(fields.index(c.field)) for c in CURVES if c.field in fields)
    empty = (0, 0, 0, 0, 0, (0,), (0,), (0,), ((0,), (0,)), (0,))  # C++ wants every member
    return {"CURVES": (*curves, empty)} if fields else {}

<?xml version="1.0" encoding="UTF-8"?>
<collection>
  <source>ontoboost</source>
  <date></date>
  <key></key>
  <infon key="format">ontoboost-suite</infon>
  <infon key="version">1</infon>
  <document>
    <id>1</id>
    <infon key="category">Length-1</infon>
    <infon key="kind">term</infon>
    <infon key="context">alone</infon>
    <infon key="spans">[[0, 7]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>nucleus</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="0" length="7"/>
        <text>nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>2</id>
    <infon key="category">Length-2</infon>
    <infon key="kind">term</infon>
    <infon key="context">alone</infon>
    <infon key="spans">[[0, 15]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>plasma membrane</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="0" length="15"/>
        <text>plasma membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>3</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">start</infon>
    <infon key="spans">[[0, 15]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>Plasma membrane came up in the discussion.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="0" length="15"/>
        <text>Plasma membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>4</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 28]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at plasma membrane again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="13" length="15"/>
        <text>plasma membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>5</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">end</infon>
    <infon key="spans">[[28, 43]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>The next chapter deals with plasma membrane.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="28" length="15"/>
        <text>plasma membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>6</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">brackets</infon>
    <infon key="spans">[[11, 26]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>One topic (plasma membrane) was left for later.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="11" length="15"/>
        <text>plasma membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>7</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">list</infon>
    <infon key="spans">[[23, 38]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>The index covers cost, plasma membrane, history and other topics.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="23" length="15"/>
        <text>plasma membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>8</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">start</infon>
    <infon key="spans">[[0, 7]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>Nucleus came up in the discussion.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="0" length="7"/>
        <text>Nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>9</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 20]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at nucleus again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="13" length="7"/>
        <text>nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>10</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">end</infon>
    <infon key="spans">[[28, 35]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>The next chapter deals with nucleus.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="28" length="7"/>
        <text>nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>11</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">brackets</infon>
    <infon key="spans">[[11, 18]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>One topic (nucleus) was left for later.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="11" length="7"/>
        <text>nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>12</id>
    <infon key="category">Any-Term</infon>
    <infon key="kind">term</infon>
    <infon key="context">list</infon>
    <infon key="spans">[[23, 30]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>The index covers cost, nucleus, history and other topics.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="23" length="7"/>
        <text>nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>13</id>
    <infon key="category">Plural</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 29]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at plasma membranes again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="13" length="16"/>
        <text>plasma membranes</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>14</id>
    <infon key="category">Plural</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 19]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at nuclei again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="13" length="6"/>
        <text>nuclei</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>15</id>
    <infon key="category">Title-Case</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 20]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at Nucleus again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="13" length="7"/>
        <text>Nucleus</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>16</id>
    <infon key="category">Title-Case</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 28]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at Plasma Membrane again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="13" length="15"/>
        <text>Plasma Membrane</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>17</id>
    <infon key="category">Upper-Case</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 28]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at PLASMA MEMBRANE again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="13" length="15"/>
        <text>PLASMA MEMBRANE</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>18</id>
    <infon key="category">Upper-Case</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[13, 20]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at NUCLEUS again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:nucleus</infon>
        <location offset="13" length="7"/>
        <text>NUCLEUS</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>19</id>
    <infon key="category">Abbreviation</infon>
    <infon key="kind">variant</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[54, 56]]</infon>
    <infon key="concept">T:membrane</infon>
    <infon key="label">plasma membrane</infon>
    <infon key="name">plasma membrane</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>This note is about plasma membrane (PM). We looked at PM again last year.</text>
      <annotation id="1">
        <infon key="identifier">T:membrane</infon>
        <location offset="54" length="2"/>
        <text>PM</text>
      </annotation>
    </passage>
  </document>
  <document>
    <id>20</id>
    <infon key="category">Not-Inside-Word</infon>
    <infon key="kind">negative</infon>
    <infon key="context">middle</infon>
    <infon key="spans">[[19, 26]]</infon>
    <infon key="concept">T:nucleus</infon>
    <infon key="label">nucleus</infon>
    <infon key="name">nucleus</infon>
    <infon key="accepted">[]</infon>
    <infon key="others">[]</infon>
    <passage>
      <offset>0</offset>
      <text>We looked at pseudonucleus again last year.</text>
    </passage>
  </document>
</collection>
